import re
from dataclasses import replace

import numpy as np
import pytest

from raytm import Translator
from raytm.checks.source import Source
from raytm.engines.engine import Candidate, Engine
from raytm.memory.memory import Memory

OLD = "Give Anna 5 mg of the syrup before lunch, and then close the bottle firmly."
TARGETS = {
    "fr": "Donnez à Anna 5 mg du sirop avant le déjeuner, puis rebouchez soigneusement le flacon.",
    "de": "Geben Sie Anna vor dem Mittagessen 5 mg des Sirups und schrauben Sie das Fläschchen zu.",
}
OWN_WORDS = {"fr": "rebouchez soigneusement le flacon", "de": "Fläschchen"}
# Each is a change, and for each language a pattern that must go and one that must come.
CHANGES = [
    ("5 mg", "1 mg", {"fr": (r"\b5\b", "1 mg"), "de": (r"\b5\b", "1 mg")}),
    ("5 mg", "5 ml", {"fr": ("mg", "5 ml"), "de": ("mg", "5 ml")}),
    ("5 mg", "two spoons", {"fr": ("5|mg", "deux"), "de": ("5|mg", "zwei")}),
    ("Anna", "Peter", {"fr": ("Anna", "Peter|Pierre"), "de": ("Anna", "Peter")}),
    ("before", "after", {"fr": ("avant", "après"), "de": (r"\bvor\b", "nach")}),
    ("syrup", "powder", {"fr": ("sirop", "poudre"), "de": ("Sirup", "Pulver")}),
    (" before lunch", "", {"fr": ("déjeuner", "sirop"), "de": ("Mittag", "Sirup")}),
    ("lunch", "lunch on Monday", {"fr": ("^$", "lundi"), "de": ("^$", "Montag")}),
]


class Copying(Engine):
    """A model that has learnt matches as badly as can be: it copies any that it is shown."""

    def __init__(self, model):
        self.abilities = replace(model.abilities, matches=True)
        self.model, self.score, self.align = model, model.score, model.align

    def translate(self, segments, strategy):
        if segments[0].examples:
            return [[Candidate(each.examples[0][1])] for each in segments]
        return self.model.translate(segments, strategy)


@pytest.fixture(params=TARGETS)
def target(request):
    return request.param


@pytest.fixture
def remembering(target, french, german):
    def make(*units, glossary=None, copying=False):
        engine = (french if target == "fr" else german).engine
        engine = Copying(engine) if copying else engine
        memory = Memory(units or [(OLD, TARGETS[target])])
        return Translator(engine, glossary or {}, source="en", target=target, memory=memory)

    return make


@pytest.mark.parametrize("copying", [False, True])
def test_what_changed_is_replaced_and_the_persons_other_words_stay(remembering, target, copying):
    results = remembering(copying=copying).translate(
        [OLD.replace(old, new) for old, new, _ in CHANGES]
    )
    for (*_, patterns), result in zip(CHANGES, results, strict=True):
        gone, come = patterns[target]
        assert re.search(come, result.text) and not re.search(gone, result.text), result.text
        assert OWN_WORDS[target] in result.text
        assert (result.origin, [match.use for match in result.matches]) == (None, ["mended"])


def test_a_copy_of_an_old_word_with_another_ending_does_not_pass(remembering, target):
    translator = remembering(copying=True)
    stale = {"fr": "sirop", "de": "Sirups"}[target]
    copied, mending = TARGETS[target].replace(stale, stale[:4] + "e"), translator.engine.translate
    translator.engine.translate = lambda segments, strategy: (
        [[Candidate(copied)]] if segments[0].examples else mending(segments, strategy)
    )
    text = translator.translate(OLD.replace("syrup", "powder")).text
    assert re.search("poudre|Pulver", text) and stale[:4] not in text, text


def test_a_changed_negation_leaves_the_match_unused(remembering, target):
    plain, negated = "Shake the bottle before use.", "Do not shake the bottle before use."
    translations = {
        "fr": ("Agitez le flacon avant usage.", "N'agitez pas le flacon avant usage."),
        "de": ("Flasche vor Gebrauch schütteln.", "Flasche vor Gebrauch nicht schütteln."),
    }[target]
    for old, translation, new in zip((plain, negated), translations, (negated, plain), strict=True):
        result = remembering((old, translation)).translate(new)
        assert [match.use for match in result.matches] == ["unused"]
        assert bool(re.search(r"\b(pas|nicht)\b", result.text)) == (new == negated)


def test_a_new_term_goes_in_and_the_old_one_out(remembering, target):
    terms = {"fr": ("sirop", "suspension buvable"), "de": ("Sirup", "Trinklösung")}[target]
    translator = remembering(glossary=dict(zip(("syrup", "mixture"), terms, strict=True)))
    result = translator.translate(OLD.replace("syrup", "mixture"))
    assert terms[1] in result.text and terms[0] not in result.text
    assert OWN_WORDS[target] in result.text


def test_todays_glossary_holds_in_the_words_that_did_not_change(remembering, target):
    term = {"fr": "récipient", "de": "Behälter"}[target]
    result = remembering(glossary={"bottle": term}).translate(OLD.replace("Anna", "Peter"))
    assert term in result.text and not re.search("flacon|Fläschchen", result.text)
    assert not any(flag.is_fault for flag in result.flags)


def test_codes_are_placed_in_a_mended_sentence(remembering, target):
    result = remembering().translate(OLD.replace("Anna", "<b>Peter</b>").replace("5", "%d"))
    assert re.search("<b>.*Peter</b>", result.text) and "%d mg" in result.text
    assert OWN_WORDS[target] in result.text


def test_a_correction_shows_in_its_neighbours_translation(remembering, target):
    better = {"fr": ("flacon", "pot"), "de": ("Fläschchen", "Glas")}[target]
    units = (OLD, TARGETS[target]), (OLD, TARGETS[target].replace(*better))
    assert better[1] in remembering(*units).translate(OLD.replace("Anna", "Peter")).text


def test_a_word_that_left_no_trace_in_the_match_gets_a_warning(remembering, target):
    translation = {"fr": "Fermez la porte.", "de": "Schließen Sie die Tür."}[target]
    result = remembering(("Close the door quietly.", translation)).translate("Close the door.")
    assert result.text == translation
    assert [(flag.kind, flag.message.split()[-1]) for flag in result.flags] == [
        ("match", "quietly")
    ]


class Unmoved(Copying):
    """A model that finds the old translation as good for the new source, and writes it again."""

    def __init__(self, model, text):
        super().__init__(model)
        self.abilities, self.text = model.abilities, text

    def translate(self, segments, strategy):
        return [[Candidate(self.text)] for _ in segments]


@pytest.mark.parametrize(
    ("new", "word"),
    [("Draw the arc of a circle here.", "oval"), ("Draw the thin arc of an oval here.", "thin")],
)
def test_a_change_that_the_translation_did_not_follow_is_never_silent(french, new, word):
    old = "Tracez ici l'arc d'ellipse."
    engine, memory = Unmoved(french.engine, old), Memory([("Draw the arc of an oval here.", old)])
    engine.align = lambda pairs: [np.ones((len(b.spans), len(a.spans))) for a, b in pairs]
    engine.score = lambda asked: [french.engine.score(asked[:1])[0]] * len(asked)
    result = Translator(engine, {}, source="en", target="fr", memory=memory).translate(new)
    assert result.text == old
    assert [flag.message.split()[-1] for flag in result.flags if flag.kind == "match"] == [word]


def test_a_match_of_half_the_words_is_shown_and_not_mended(remembering, target):
    translation = {"fr": "Fermez la porte rouge.", "de": "Schließen Sie die rote Tür."}[target]
    result = remembering(("Close the red door.", translation)).translate("Open the blue door.")
    assert [(match.score, match.use) for match in result.matches] == [(50, "unused")]


def test_a_stored_translation_of_any_length_does_no_harm(remembering):
    result = remembering(("Close the red door.", "la " * 3000)).translate("Close the blue door.")
    assert (len(result.text) < 50, result.matches[0].use) == (True, "unused")


LONG = (
    "If the patient still has a fever after 3 days of treatment, or if a rash appears on the arms, "
    "the chest or the face, stop giving the syrup at once, keep the bottle and its leaflet in a "
    "cool and dry place, write down the time of each dose that was given, and call the doctor or "
    "the nearest hospital before noon, even if the patient feels better in the morning.",
    "Si le patient reste fébrile après 3 jours de traitement, ou si une éruption apparaît sur les "
    "bras, le thorax ou le visage, cessez aussitôt de donner le sirop, rangez le flacon et sa "
    "notice au frais et au sec, consignez l'heure de chaque prise, et appelez le médecin ou "
    "l'hôpital le plus proche avant midi, même si le patient se sent mieux le matin.",
)


@pytest.mark.parametrize(
    ("old", "new", "gone", "come", "use"),
    [
        ("3 days", "5 days", "3", "5 jours", "substituted"),
        ("the arms", "the legs", "bras", "jambes", "mended"),
        ("before noon", "before midnight", "midi", "minuit", "mended"),
        ("stop giving", "do not stop giving", "^$", " pas ", "unused"),
    ],
)
def test_a_sentence_too_long_for_the_model_keeps_its_match(french, old, new, gone, come, use):
    translator = Translator(french.engine, {}, source="en", target="fr", memory=Memory([LONG]))
    assert not french.engine.fits(Source(LONG[0]))
    result = translator.translate(LONG[0].replace(old, new))
    assert come in result.text and not re.search(gone, result.text), result.text
    assert [match.use for match in result.matches] == [use]
    assert ("consignez l'heure de chaque prise" in result.text) == (use != "unused"), result.text


@pytest.mark.parametrize(
    ("old", "translation", "new", "expected"),
    [
        ("=PHI(0) returns 0.39.", "=PHI(0) renvoie 0,39.", "=ASIN(0) returns 0.", "renvoie 0.$"),
        (
            "Example: ABS -34 returns 34",
            "Exemple : ABS -34 renvoie 34",
            "=ABS(-56) returns 56.",
            r"\(-56\) .* 56",
        ),
    ],
)
def test_a_new_number_takes_no_word_and_no_bracket_with_it(french, old, translation, new, expected):
    memory = Memory([(old, translation)])
    result = Translator(french.engine, {}, source="en", target="fr", memory=memory).translate(new)
    assert re.search(expected, result.text), result.text


def test_a_long_sentence_keeps_its_codes_and_its_terms_beside_the_persons_words(french):
    glossary, memory = {"legs": "membres inférieurs"}, Memory([LONG])
    translator = Translator(french.engine, glossary, source="en", target="fr", memory=memory)
    result = translator.translate(LONG[0].replace("the arms", "the <b>legs</b>"))
    assert re.search("<b>membres inférieurs</b>.*consignez l'heure", result.text), result.text
    assert "bras" not in result.text and not any(flag.is_fault for flag in result.flags)
