import pytest

from raytm import Translator
from raytm.checks.text_flags import text_flags
from raytm.languages.language import Language
from raytm.segments.results import Term

SENTENCE = "Keep the bottle in a dry place, and out of the reach of children."


def kinds(source, translation, tags="en fr", terms=()):
    languages = tuple(map(Language.of, tags.split()))
    return [flag.kind for flag in text_flags(source, translation, terms, languages)]


def term(source, words, translation):
    start = source.index(words)
    return Term(words, [translation], start, start + len(words), "exact", translation)


@pytest.mark.parametrize("translation", ["", "  ", "."])
def test_a_translation_without_words_is_empty(translation):
    assert kinds("Take 2 tablets.", translation) == ["empty"]
    assert kinds("", translation) == kinds("…", translation) == []


@pytest.mark.parametrize(
    ("tags", "line"),
    [
        ("en fr", SENTENCE),
        ("en fr", "Do not take 1,200 mg."),
        ("en de", "Connection lost."),
        ("en de", "DO NOT EXCEED THE STATED DOSE."),
        ("en ru", "Save your changes"),
        ("en sw", SENTENCE),
        ("ru en", "Храните в сухом месте."),
        ("zh en", "请放在干燥的地方。"),
    ],
)
def test_a_copy_is_untranslated_and_nothing_else(tags, line):
    assert kinds(line, line, tags) == kinds(line, line.lower() + " !", tags) == ["untranslated"]


@pytest.mark.parametrize(
    "line",
    [
        "Options",
        "Microsoft Visual Studio Code",
        "Bank of America",
        "Ludwig van Beethoven.",
        "5 mg/kg, 10 ml",
        "=SUM(A1:B2) * max(x, y)",
        "%s: {name} https://example.com/the-end",
        "`git push the branch to your fork`",
        "{n, plural, one {this is not the file} other {these are not the files}}",
    ],
)
def test_names_numbers_and_placeholders_need_no_translation(line):
    assert kinds(line, line) == []


def test_a_term_that_stays_needs_no_translation():
    line = "drag and drop"
    assert kinds(line, line) == ["untranslated"]
    assert kinds(line, line, terms=[term(line, line, line)]) == []


@pytest.mark.parametrize("tags", ["en en", "en-US en-GB", "und und"])
def test_a_copy_is_right_unless_the_language_changes(tags):
    assert kinds(SENTENCE, SENTENCE, tags) == []


def test_a_copied_part_is_untranslated_unless_it_is_a_quotation():
    assert kinds(f"Shake well. {SENTENCE}", f"Bien agiter. {SENTENCE}") == ["untranslated"]
    assert kinds(f'It says "{SENTENCE}"', f"Il est écrit « {SENTENCE} »") == []


def test_the_copy_engine_is_not_flagged_but_a_command_that_copies_is():
    line, languages = "Do not take 1,200 mg.", {"source": "en", "target": "fr"}
    assert Translator("copy", **languages).translate(line).flags == []
    (flag,) = Translator({"command": ["cat"]}, **languages).translate(line).flags
    assert (flag.kind, flag.is_fault) == ("untranslated", True)


NEGATED = """
fr | Ne prenez pas ce médicament. | Prenez ce médicament.
es | No tome este medicamento. | Tome este medicamento.
pt | Não tome este medicamento. | Tome este medicamento.
it | Non prenda questo medicinale. | Prenda questo medicinale.
de | Nehmen Sie dieses Arzneimittel nicht ein. | Nehmen Sie dieses Arzneimittel ein.
nl | Gebruik dit middel niet. | Gebruik dit middel.
sv | Ta inte detta läkemedel. | Ta detta läkemedel.
da | Tag ikke dette lægemiddel. | Tag dette lægemiddel.
ru | Не принимайте это лекарство. | Принимайте это лекарство.
uk | Не приймайте ці ліки. | Приймайте ці ліки.
pl | Nie przyjmuj tego leku. | Przyjmuj ten lek.
cs | Neužívejte tento lék. | Užívejte tento lék.
fi | Älä ota tätä lääkettä. | Ota tämä lääke.
hu | Ne szedje ezt a gyógyszert. | Szedje ezt a gyógyszert.
tr | Bu ilacı almayın. | Bu ilacı alın.
eu | Ez hartu sendagai hau. | Hartu sendagai hau.
ar | لا تتناول هذا الدواء. | تناول هذا الدواء.
ko | 이 약을 복용하지 마십시오. | 이 약을 복용하십시오.
ja | この薬を飲まないでください。 | この薬を飲んでください。
zh | 请勿服用此药。 | 请服用此药。
"""


@pytest.mark.parametrize("row", NEGATED.strip().splitlines())
def test_a_lost_negation_is_flagged_in_every_language(row):
    tag, negated, plain = row.split(" | ")
    english = "Don’t take this medicine."
    assert kinds(english, negated, f"en {tag}") == kinds(negated, english, f"{tag} en") == []
    assert kinds(english, plain, f"en {tag}") == ["negation"]
    assert kinds(negated, "Take this medicine.", f"{tag} en") == ["negation"]
    assert kinds(plain, "Take this medicine.", f"{tag} en") == []


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Cannot open the file.", "Impossible d'ouvrir le fichier.", []),
        ("I don't know.", "Je l'ignore.", []),
        ("It is cold, isn't it?", "Il fait froid, hein ?", []),
        ("See No. 5.", "Voir le n° 5.", []),
        ("Do not chew and do not crush.", "Ne pas mâcher et écraser.", ["negation"]),
        ("Do not take it without food.", "Prenez-le sans nourriture.", ["negation"]),
    ],
)
def test_each_negation_needs_some_translation(source, translation, expected):
    assert kinds(source, translation) == expected


def test_a_language_without_cues_has_no_lost_negation():
    assert kinds("Do not take it.", "Usiitumie.", "en sw") == []


@pytest.mark.parametrize(
    ("source", "translation", "tags", "expected"),
    [
        ("Open the file.", "Ouvrez le fichier le fichier.", "en fr", ["repetition"]),
        ("Open the file.", "Ouvrez le le le fichier.", "en fr", ["repetition"]),
        ("Open the file.", "打开文件打开文件。", "en zh", ["repetition"]),
        ("You are wrong.", "Vous vous trompez.", "en fr", []),
        ("Go, go, go!", "Allez, allez, allez, allez !", "en fr", []),
        ("Let us discuss it.", "我们讨论讨论。", "en zh", []),
    ],
)
def test_a_loop_is_flagged_unless_the_source_repeats(source, translation, tags, expected):
    assert kinds(source, translation, tags) == expected


def test_a_much_shorter_translation_is_flagged_but_a_denser_script_is_not():
    assert kinds(SENTENCE, "Gardez-le au sec.") == ["omission"]
    assert kinds(SENTENCE, "将瓶子置于干燥处，远离儿童。", "en zh") == []


def test_an_invented_expansion_is_flagged():
    assert kinds("MCL", "COMMISSION DES DROITS DE L'HOMME") == ["addition"]
    assert kinds("FAQ", "Foire aux questions") == []


def test_the_numbers_of_a_term_are_left_to_the_glossary():
    source = "Take 5 mg for type 2 diabetes."
    terms = [term(source, "type 2 diabetes", "diabète de l'adulte"), term(source, "mg", "mg")]
    assert kinds(source, "Prenez 5 mg pour le diabète de l'adulte.") == ["number"]
    assert kinds(source, "Prenez 5 mg pour le diabète de l'adulte.", terms=terms) == []
    assert kinds(source, "Prenez 5 g pour le diabète de l'adulte.", terms=terms) == ["quantity"]
