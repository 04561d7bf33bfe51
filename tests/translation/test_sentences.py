"""A sentence comes back whole, or with a fault, with the real t5-small."""

import pytest

from raytm.languages.language import Language
from raytm.translation.clauses import best_cut

EFFECTS = (
    "The most common side effects of this medicine are headache, nausea, vomiting, diarrhoea, "
    "constipation, dizziness, drowsiness, insomnia, dry mouth, blurred vision, skin rash, itching, "
    "hair loss, weight gain, muscle cramps, joint pain, chest pain, palpitations, shortness of "
    "breath, <b>cough</b>, fever, chills, anxiety, depression and kidney failure."
)


def test_a_list_of_25_side_effects_is_one_whole_sentence(french):
    result = french.translate(EFFECTS, glossary={"fever": "pyrexie"})
    assert (result.text.count(","), result.text.count("."), result.flags) == (23, 1, [])
    assert result.text[1:].islower()
    assert "rénale" in result.text and "toux</b>" in result.text
    [term] = result.terms
    assert EFFECTS[term.start : term.end] == "fever"
    assert result.text[term.translation_start : term.translation_end] == "pyrexie"


def test_a_long_sentence_keeps_its_first_and_its_last_clause(french):
    items = ["the nurse measures the weight and the height of each child in the morning"] * 4
    text = f"The town opens a school in March: {'; '.join(items)}; and the doctor rests on Sunday."
    result = french.translate(text).text
    assert ("mars" in result, result.count("poids"), "dimanche" in result) == (True, 4, True)


@pytest.mark.parametrize("mode", ["off", "guarantee"])
def test_a_sentence_that_the_model_makes_up_has_a_fault(french, mode):
    result = french.translate("Clean the room.", terms=mode)
    is_translated = "chambre" in result.text or "pièce" in result.text or "salle" in result.text
    assert any(flag.is_fault for flag in result.flags) != is_translated


@pytest.mark.parametrize(
    "marked",
    [
        "The dose, which is low, may be raised; |ask the nurse, the doctor or the chemist.",
        "The rate fell in men (2.1, 3.4, 4.5 and 5.2 per cent), |whereas it rose in women.",
        "They measured the weight of the children |and asked their parents about the food.",
        "患者出现发热和咳嗽，|医生建议他多休息。",
    ],
)
def test_a_sentence_is_cut_between_its_clauses(marked):
    language = Language.of("en" if marked.isascii() else "zh")
    assert best_cut(marked.replace("|", ""), language, ()) == marked.index("|")
