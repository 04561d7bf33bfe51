"""Terms in the right form, with the real t5-small."""

import pytest

from raytm import Glossary
from raytm.glossary.entries import Entry


def kinds(result):
    return [flag.kind for flag in result.flags]


@pytest.mark.parametrize(
    ("term", "target", "text"),
    [
        ("syringe", "Spritze", "Store the syringes here."),
        ("contract", "Vertrag", "You have two contracts."),
        ("device", "Gerät", "Clean the cover of the device."),
    ],
)
def test_a_right_translation_is_left_alone(german, term, target, text):
    result = german.translate(text, glossary={term: target})
    assert result.text == german.translate(text, terms="off").text
    assert (result.terms[0].status, result.flags) == ("inflected", [])


@pytest.mark.parametrize(
    ("term", "target", "text", "expected"),
    [
        ("space", "Bereich", "Delete all spaces that you own.", "alle Bereiche"),
        ("dashboard", "Übersicht", "Open the dashboard settings.", "Übersichtseinstellungen"),
        ("import", "importieren", "An error occurred while importing the file.", "Importieren"),
    ],
)
def test_a_forced_german_term_takes_the_form_of_its_place(german, term, target, text, expected):
    result = german.translate(text, glossary={term: target})
    assert expected in result.text
    assert set(kinds(result)) <= {"unlikely"}


def test_french_follows_the_gender_and_number_of_a_swapped_in_noun(french):
    terms = {"hospital": "clinique", "country": "état", "knee": "genou", "tyre": "pneu"}
    lines = ["The new hospital is closed.", "The country is big.", "Tyres hurt your knees."]
    first, second, third = map(str, french.translate(lines, glossary=terms))
    assert (first, second) == ("La nouvelle clinique est fermée.", "L'état est grand.")
    assert {"pneus", "genoux"} <= set(third.strip(".").split())


def test_ten_missed_terms_are_all_repaired(french):
    sources = "doctor nurse patient hospital fever cough vaccine mask virus treatment"
    targets = "praticien soignante malade clinique pyrexie quinte inoculation protection germe cure"
    result = french.translate(
        "The doctor and the nurse told the patient in the hospital that the fever and the cough "
        "need a vaccine, a mask against the virus and a treatment.",
        glossary=dict(zip(sources.split(), targets.split(), strict=True)),
    )
    assert [term.translation for term in result.terms] == targets.split()


def test_an_advisory_term_is_checked_and_not_forced(french):
    advice = Glossary([Entry("fever", ("pyrexie",), advisory=True)], "en", "fr")
    result = french.translate("She has a fever.", glossary=advice)
    assert "fièvre" in result.text
    assert [(flag.kind, flag.is_fault) for flag in result.flags] == [("glossary", False)]


def test_letters_that_the_vocabulary_lacks_are_put_back(german, french):
    assert german.translate("Changes are saved.").text.startswith("Änderungen")
    assert "Öl" in german.translate("The oil is hot.").text
    assert "Koweït" in french.translate("He lives in Kuwait.").text


def test_capitals_are_translated_as_ordinary_text(french):
    ordinary = french.translate("Do not exceed the stated dose of 5 mg.").text
    shouted = french.translate("DO NOT EXCEED THE STATED DOSE OF 5 mg.").text
    assert shouted == ordinary.upper().replace("MG", "mg")


def test_a_lines_term_that_its_text_lacks_is_a_warning(french):
    line = {"text": "Close the window.", "terms": [{"source": "pane", "targets": ["volet"]}]}
    assert kinds(french.translate(line)) == ["glossary"]
    line = {"text": "The window is docked.", "terms": [{"source": "dock", "targets": ["quai"]}]}
    assert kinds(french.translate(line)) == ["glossary"]


def test_nonsense_has_a_lower_confidence_than_a_plain_sentence(french):
    plain, odd = french.translate(["Thank you very much.", "Bank spring lead off the row fine up."])
    assert 0 < odd.confidence < plain.confidence <= 1


def test_a_repair_that_leaves_the_sentence_in_english_is_not_taken(french):
    text = "Call your doctor if the pain comes back."
    result = french.translate(text, glossary={"doctor": "praticien"})
    assert ("votre praticien" in result.text, "douleur" in result.text) == (True, True)


def test_a_blacklisted_word_is_avoided_and_the_line_is_flagged(french):
    blacklist = Glossary([Entry("", (), ("voiture",))], "en", "fr")
    assert "voiture" in french.translate("The car is red.").text
    result = french.translate("The car is red.", glossary=blacklist)
    assert "voiture" not in result.text
    assert kinds(result) == ["unlikely"]


def test_a_copy_of_the_source_gives_way_to_a_translation(french):
    text = "Failed to load the status source from the server."
    assert kinds(french.translate(text, terms="off", beam=5)) == ["untranslated"]
    result = french.translate(text, beam=5)
    assert ("serveur" in result.text, result.flags) == (True, [])
