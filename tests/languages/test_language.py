import pickle

import pytest

from raytm.core.errors import InputError
from raytm.languages.language import Language
from raytm.languages.words import is_word_character


@pytest.mark.parametrize(
    ("given", "tag", "code"),
    [
        ("FR", "fr", "fr"),
        ("pt-br", "pt-BR", "pt"),
        ("es-419", "es-419", "es"),
        ("zh_CN", "zh-CN", "zh"),
        ("zh-hans", "zh-Hans", "zh"),
        ("fr_XX", "fr-XX", "fr"),
    ],
)
def test_tags_are_read_in_any_usual_spelling(given, tag, code):
    language = Language.of(given)
    assert (language.tag, language.code) == (tag, code)
    assert pickle.loads(pickle.dumps(language)) in {language}


@pytest.mark.parametrize("tag", ["french", "", "f", "en-", "en fr"])
def test_a_malformed_tag_is_refused(tag):
    with pytest.raises(InputError, match="is not a language tag"):
        Language.of(tag)


def test_a_word_is_one_character_where_the_script_has_no_spaces():
    assert Language.of("zh").words("接种mRNA疫苗。") == [(0, 1), (1, 2), (2, 6), (6, 7), (7, 8)]
    assert Language.of("fr").words("l'e\u0301te\u0301, 2_x") == [(0, 1), (2, 7), (9, 10), (11, 12)]


def test_only_letters_marks_and_digits_of_spaced_scripts_are_word_characters():
    assert all(map(is_word_character, "aЯé\u03017한"))
    assert not any(map(is_word_character, "疫の_-' ²%"))


@pytest.mark.parametrize(
    ("tag", "text", "converted"),
    [
        ("zh-Hans", "疫苗接種", "疫苗接种"),
        ("zh-TW", "疫苗接种", "疫苗接種"),
        ("zh", "接種接种", "接種接种"),
        ("fr", "fie\u0300vre", "fièvre"),
        ("zh-Hans", "10⁶ 5 µg m² ½ ™", "10⁶ 5 µg m² ½ ™"),
    ],
)
def test_conversion_changes_script_and_accents_but_no_meaning(tag, text, converted):
    assert Language.of(tag).convert(text) == converted


@pytest.mark.parametrize(
    ("tag", "word", "lemma"),
    [
        ("ru", "Кашля", "Кашель"),
        ("ru", "инфекцией", "инфекция"),
        ("ru", "ВОЗ", "ВОЗ"),
        ("ru", "глокойкуздрой", "глокойкуздрой"),
        ("ru", "работает", "работать"),
        ("de", "bedingten Formatierungen", "bedingte Formatierung"),
        ("de", "Tabellenblättern", "Tabellenblatt"),
        ("de", "verträge", "Vertrag"),
        ("de", "Daten", "Daten"),
        ("fr", "toux sèches", "toux sèche"),
        ("fr", "barres d'outils", "barre d'outils"),
        ("fr", "infirmière", "infirmière"),
        ("pl", "szczepionkę", "szczepionka"),
        ("ko", "백신을", "백신"),
        ("eu", "Fitxategiaren", "Fitxategi"),
        ("eu", "taula", "taula"),
        ("zu", "izincwadi", "izincwadi"),
    ],
)
def test_the_lemma_is_the_dictionary_form_or_the_word_itself(tag, word, lemma):
    assert Language.of(tag).lemma(word) == lemma
