"""What works on a column at a time gives what its one-sentence counterpart does."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from raytm import Glossary
from raytm.glossary.sieve import Sieve
from raytm.languages.columns import find_words, tidy_column
from raytm.languages.language import Language
from raytm.languages.spacing import tidy
from raytm.model.folder import ModelFolder

ENGLISH, FRENCH = Language.of("en"), Language.of("fr")
BITS = [
    *"ab '’(-/,é▁\xa0\u202f\x1c\u2028\xad⁶İ疫苗發й😀",
    "e\u0301",
    "fever",
    "Fevers",
    "dry ",
    "mice",
]
TEXTS = st.lists(st.lists(st.sampled_from(BITS), max_size=10).map("".join), min_size=1, max_size=6)


@given(TEXTS, st.sampled_from(["en", "zh-Hans"]).map(Language.of))
def test_tidying_and_words(texts, language):
    tidied = tidy_column(pl.Series(texts), language)
    assert tidied.to_list() == [language.convert(tidy(text)) for text in texts]
    expected = [(row, *span) for row, text in enumerate(tidied) for span in language.words(text)]
    assert find_words(tidied).select("row", "start", "end").rows() == expected


@pytest.fixture(scope="module")
def subwords(untrained):
    return ModelFolder.open(untrained()).vocabulary.target


@given(TEXTS)
def test_counting_subwords(subwords, texts):
    tidied = tidy_column(pl.Series(texts), FRENCH)
    assert subwords.count(tidied).to_list() == [len(subwords.encode(text)) for text in tidied]


@given(TEXTS, st.sampled_from(["en", "zh"]))
def test_the_sieve_loses_no_match(texts, code):
    terms = ["dry fever", "mouse", "a-b", "疫苗", "b, a (é", "(a b) a b"]
    glossary, tidied = (
        Glossary(dict.fromkeys(terms, "x"), code, "fr"),
        tidy_column(pl.Series(texts), ENGLISH),
    )
    passed = Sieve(glossary, Language.of(code)).rows(tidied)
    assert {row for row, text in enumerate(tidied) if glossary.match(text)} <= set(passed)


@pytest.mark.parametrize(
    ("code", "term", "text"),
    [
        ("en", "follow up", "a follow-up"),
        ("en", "follow-up", "to follow up"),
        ("de", "Impfstoff", "der Impfstoffkühlschrank"),
        ("de", "auswählen", "Wählen Sie es aus."),
        ("ko", "대화 상자", "대화상자를"),
    ],
)
def test_the_sieve_keeps_hyphens_compounds_and_separated_verbs(code, term, text):
    glossary = Glossary({term: "x"}, code, "fr")
    assert glossary.matcher.match(text)
    assert Sieve(glossary, Language.of(code)).rows(pl.Series(["nichts", text])) == [1]


def test_the_sieve_passes_over_a_terms_words_in_another_order():
    sieve = Sieve(Glossary({"dry cough": "toux sèche"}, "en", "fr"), ENGLISH)
    assert sieve.rows(pl.Series(["cough dry", "cough", "two Dry coughs", "", "dry"])) == [2]
