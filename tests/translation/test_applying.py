"""A term is used only where it applies, and in the form that it needs, with the real t5-small."""

import re

import pytest

import raytm
from raytm import Glossary, Translator
from raytm.formats.grammar import Grammar
from raytm.glossary.entries import Entry
from raytm.languages.forms import forms_of
from raytm.languages.language import Language


def kinds(result):
    return [flag.kind for flag in result.flags]


@pytest.mark.parametrize("grammar", [(), (("dérivation", Grammar("noun")),)])
def test_a_noun_does_not_apply_to_a_verb_and_is_reported_with_the_reason(french, grammar):
    glossary = Glossary([Entry("lead", ("dérivation",), grammar=grammar)], "en", "fr")
    lines = ["<b>Smoking</b> can lead to cancer.", "Attach the lead."]
    verb, thing = french.translate(lines, glossary=glossary)
    assert (verb.text, verb.terms, verb.flags) == (french.translate(lines[0]).text, [], [])
    [unapplied] = verb.unapplied
    assert lines[0][unapplied.start : unapplied.end] == "lead"
    assert "is a verb here" in unapplied.reason
    assert ("dérivation" in thing.text, thing.unapplied) == (True, [])


@pytest.mark.parametrize(
    ("text", "term", "target", "reason"),
    [
        ("Patients were seen in an ambulatory setting.", "set", "festlegen", "is a noun here"),
        ("Set up a connection.", "set", "festlegen", "the phrase Set up"),
        ("Rest in order to recover.", "order", "Bestellung", "the phrase in order to"),
    ],
)
def test_the_check_asks_for_no_entry_of_another_class_or_inside_an_idiom(
    text, term, target, reason
):
    [checked] = raytm.check(
        [text], ["Es wird hier nichts davon gebraucht."], "en", "de", {term: target}
    )
    assert (checked.terms, "term" in kinds(checked)) == ([], False)
    assert reason in checked.unapplied[0].reason


@pytest.mark.parametrize(
    "text", ["Filter the rows.", "Filter rows by date.", "Nurses filter water."]
)
def test_where_the_tagger_is_unsure_the_models_own_word_decides(french, text):
    result = french.translate(text, glossary={"filter": "tamis"})
    assert ("tamis" in result.text, len(result.unapplied), result.flags) == (False, 1, [])


def test_a_label_that_may_be_a_command_is_a_fault_only_if_it_was_translated_as_a_noun():
    texts = ["Filtrer les lignes", "Lignes du crible"]
    checked = raytm.check(["Filter rows"] * 2, texts, "en", "fr", {"filter": "tamis"})
    assert [each.flags[0].is_fault for each in checked] == [False, True]


def test_a_source_language_without_a_tagger_keeps_a_noun_from_its_verb():
    sources = ["Il porte un masque.", "Fermez la porte."]
    verb, thing = raytm.check(
        sources, ["Er trägt eine Maske.", "Schließen Sie das Tor."], "fr", "de", {"porte": "Tür"}
    )
    assert (kinds(verb), len(verb.unapplied), kinds(thing)) == ([], 1, ["term"])


def test_a_term_whose_offsets_are_given_applies_whatever_its_class(french):
    term = {"source": "lead", "targets": ["dérivation"], "start": 12, "end": 16}
    result = french.translate({"text": "Smoking can lead to cancer.", "terms": [term]})
    assert (result.terms[0].status, result.unapplied) == ("forced", [])


@pytest.mark.parametrize(
    ("language", "text", "term", "target"),
    [
        ("french", "There was purulent discharge from the wound.", "discharge", "sortie"),
        ("french", "These are the key issues.", "key", "touche"),
        (
            "german",
            "The condition must be true for the filter to apply.",
            "condition",
            "Erkrankung",
        ),
    ],
)
def test_a_term_in_another_sense_is_flagged_and_lowers_the_confidence(
    request, language, text, term, target
):
    translator = request.getfixturevalue(language)
    result = translator.translate(text, glossary={term: target})
    assert any(flag.kind == "unlikely" and target in flag.message for flag in result.flags)
    assert result.confidence < translator.translate(text).confidence


def test_a_rare_word_for_the_right_sense_is_not_flagged(french):
    terms = {"fever": "pyrexie", "headache": "céphalée"}
    result = french.translate("She has a fever and a headache.", glossary=terms)
    assert ([term.status for term in result.terms], result.flags) == (["forced"] * 2, [])


@pytest.mark.parametrize(
    ("language", "text", "term", "target", "pattern"),
    [
        ("german", "Set a new name for the file.", "set", "festlegen", r"^Legen Sie .* fest\.$"),
        ("german", "Click here to save the file.", "save", "ablegen", r" abzulegen\.$"),
        ("german", "The file was saved yesterday.", "save", "ablegen", r" abgelegt\.$"),
        ("german", "Delete the selected columns.", "select", "markieren", " markierten "),
        ("french", "Delete the selected columns.", "select", "marquer", " marquées"),
        ("french", "The nurse sends the results.", "send", "transmettre", " transmet "),
    ],
)
def test_a_verb_takes_the_form_that_its_sentence_needs(
    request, language, text, term, target, pattern
):
    result = request.getfixturevalue(language).translate(text, glossary={term: target})
    assert re.search(pattern, result.text), result.text
    assert "grammar" not in kinds(result)


def test_a_verb_that_no_rule_can_conjugate_is_flagged(german):
    result = german.translate("The user logs the call.", glossary={"log": "sich notieren"})
    assert "grammar" in kinds(result)


def test_a_forced_noun_keeps_the_number_of_its_source(french):
    lines = ["The vaccine protects against the virus.", "Masks are effective against the virus."]
    for result in french.translate(lines, glossary={"virus": "particule infectieuse"}):
        assert "la particule infectieuse" in result.text


def test_a_sentence_that_stays_english_but_for_its_term_has_a_fault(german):
    text = "Acute muscle lesions are frequent conditions in sports"
    result = german.translate(text, glossary={"condition": "Erkrankung"})
    assert ("are frequent" in result.text) == ("untranslated" in kinds(result))


def test_a_noun_is_forced_only_in_a_form_that_it_has(untrained):
    assert forms_of("cabot", Language.of("fr"), is_noun=True) == ["cabot", "cabots"]
    result = Translator(untrained(), {"dog": "cabot"}).translate("I see a dog.")
    assert result.terms[0].translation.lower() == "cabot"


def test_a_term_that_is_forced_into_a_name_is_flagged(german):
    text = "The arrival of Stage Entertainment in Paris has changed all that."
    result = german.translate(text, glossary={"stage": "Stadium"})
    assert any("Entertainment" in flag.message for flag in result.flags), result.text


def test_a_phrase_or_a_participle_applies_although_its_target_is_no_infinitive():
    terms = {"wash your hands": "lavez-vous les mains", "infected": "contaminé"}
    sources = ["Try to wash your hands.", "Many people were infected."]
    checked = raytm.check(sources, ["Restez propre.", "Beaucoup sont malades."], "en", "fr", terms)
    assert [(kinds(each), each.unapplied) for each in checked] == [(["term"], [])] * 2
