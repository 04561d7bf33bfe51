import pytest

from raytm.languages.capitals import follow_capitals
from raytm.languages.language import Language


@pytest.mark.parametrize(
    ("term", "target", "written", "expected"),
    [
        ("dry cough", "toux sèche", "dry cough", "toux sèche"),
        ("dry cough", "toux sèche", "DRY COUGH", "TOUX SÈCHE"),
        ("dry cough", "toux sèche", "Dry cough", "Toux sèche"),
        ("Fever", "Fièvre", "fever", "fièvre"),
        ("Fever", "Fièvre", "FEVER", "FIÈVRE"),
        ("Dry Cough", "Toux Sèche", "dry cough", "toux sèche"),
        ("Lyme disease", "Maladie de Lyme", "lyme disease", "maladie de Lyme"),
        ("fever", "Fieber", "fever", "Fieber"),
        ("ICU", "soins intensifs", "ICU", "soins intensifs"),
        ("COVID-19", "maladie à coronavirus", "COVID-19", "maladie à coronavirus"),
        ("hiv test", "test du VIH", "HIV test", "test du VIH"),
        ("covid-19 cases", "cas de covid-19", "COVID-19 cases", "cas de COVID-19"),
        ("mRNA vaccine", "vaccin à ARNm", "MRNA VACCINE", "VACCIN À ARNm"),
        ("acidity", "pH", "Acidity", "pH"),
        ("Sars", "SRAS", "sars", "SRAS"),
        ("Lymphocyte", "T-Zelle", "lymphocyte", "T-Zelle"),
        ("microgram", "µg", "MICROGRAM", "µg"),
        ("fever", "发烧", "FEVER", "发烧"),
    ],
)
def test_the_targets_capitals_follow_the_source(term, target, written, expected):
    assert follow_capitals(target, term, written, starts_sentence=False) == expected


def test_a_capital_that_only_starts_the_sentence_is_not_passed_on():
    assert follow_capitals("toux", "cough", "Cough", starts_sentence=True) == "toux"
    assert follow_capitals("toux", "cough", "COUGH", starts_sentence=True) == "TOUX"
    assert follow_capitals("Chine", "China", "China", starts_sentence=True) == "Chine"


def test_a_german_noun_keeps_its_capital_in_a_capitalised_glossary():
    german = Language.of("de")
    target = follow_capitals("Fieber", "Fever", "fever", starts_sentence=False, language=german)
    assert target == "Fieber"
