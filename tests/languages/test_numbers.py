import pytest

from raytm.languages.numbers import changed_numbers


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Give 0.125 mg.", "Donnez 0,125 mg."),
        ("1,000 1,000 and 1,000 or 1,000", "1 000, 1.000, 1\u202f000, 1000"),
        ("1,234,567.5", "1 234 567,50"),
        ("102 or 0.5", "１０２或０．５"),
        ("p < .05", "p < 0,05"),
        ("10⁶ per m2", "10^6 par m²"),
        ("5-10 days of COVID-19 at -20 °C", "COVID 19 : 5 à 10 jours à −20 °C"),
        ("on 03/12/2020", "12.03.2020"),
        ("on day 5, 100 mg", "au jour 5 100 mg"),
        ("no numbers", ""),
    ],
)
def test_the_same_numbers_agree_in_any_spelling(source, translation):
    assert changed_numbers(source, translation) == []
    assert changed_numbers(translation, source) == []


@pytest.mark.parametrize(
    ("source", "translation", "changed"),
    [
        ("0.125 mg", "125 mg", ["0.125", "125"]),
        ("1.5 mg", "15 mg", ["1.5", "15"]),
        ("10⁶", "106", ["10⁶", "106"]),
        ("10⁻³", "10³", ["10⁻³", "10³"]),
        ("1,000 mg", "1 mg", ["1,000", "1"]),
        ("take .5 mg", "5 mg", [".5", "5"]),
        ("at -20 °C", "à 20 °C", ["-20", "20"]),
        ("½ tablet", "comprimé", ["½"]),
        ("2 now and 2 later", "2 maintenant", ["2"]),
        ("tablets", "3 comprimés", ["3"]),
    ],
)
def test_a_lost_or_added_number_is_named_as_written(source, translation, changed):
    assert changed_numbers(source, translation) == changed
