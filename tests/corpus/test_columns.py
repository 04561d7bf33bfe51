"""What works on a column at a time gives what its one-sentence counterpart does."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from raytm import Glossary
from raytm.core.errors import InputError
from raytm.core.stages import Stage
from raytm.corpus import windows
from raytm.corpus.annotation import find_mined
from raytm.corpus.draws import limit_for
from raytm.corpus.ranking import find_limits
from raytm.corpus.readers import CorpusFiles, read_pairs
from raytm.corpus.tagging import show_tags
from raytm.glossary.mining import PhraseTable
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


def test_the_sieve_passes_over_a_terms_words_in_another_order():
    sieve = Sieve(Glossary({"dry cough": "toux sèche"}, "en", "fr"), ENGLISH)
    assert sieve.rows(pl.Series(["cough dry", "cough", "two Dry coughs", "", "dry"])) == [2]


def test_mined_phrases_are_whole_unique_words_and_the_best_of_an_overlap():
    table = [("dry cough", "toux sèche", 0.8), ("cough", "toux", 0.9), ("flu", "grippe", 0.5)]
    phrases = PhraseTable(pl.DataFrame(table, ["source", "target", "score"], orient="row"), ENGLISH)
    pairs = [
        ("Flu, a dry cough", "Toux sèche et l'grippe"),
        ("a cough and a cough", "une toux"),
        ("flu", "antigrippe"),
        ("dry, cough", "toux sèche"),
        ("", ""),
    ]
    mined = find_mined(pl.DataFrame(pairs, ["source", "target"], orient="row"), phrases, FRENCH)
    assert [[tuple(span.values()) for span in row] for row in mined.to_list()] == [
        [("Flu", "grippe", 0, 3, 16, 22), ("dry cough", "toux sèche", 7, 16, 0, 10)],
        [],
        [],
        [("cough", "toux", 5, 10, 0, 4)],
        [],
    ]


@pytest.mark.parametrize(("style", "shown"), [("mask", "MASK MASK"), ("tada", "dry cough")])
def test_tags_are_shown_in_the_papers_notation(style, shown):
    spans = [(1, 2, 11, "toux {sèche}"), (1, 16, 25, "x")]
    tags = pl.DataFrame(spans, ["row", "start", "end", "target"], orient="row")
    assert show_tags(
        pl.Series(["plain", "é dry cough and dry cough."]), tags, style, ENGLISH
    ).to_list() == [
        None,
        f"é <S> {shown} <C> toux {{sèche}} </C> and <S> {shown} <C> x </C>.",
    ]


def test_limits_found_in_parts_are_those_of_the_whole(cluster, tmp_path):
    draws = np.random.default_rng(1).integers(2**63, size=30_000, dtype=np.uint64)
    wanted = {"none": 0, "one": 1, "half": 15_000, "most": 29_999, "all": 30_000}
    sources = [lambda part=part: dict.fromkeys(wanted, part) for part in np.split(draws, [5, 5])]
    limits = find_limits(cluster, Stage(tmp_path), "test", sources, lambda sizes: wanted)
    assert {name: int((draws < limit).sum()) for name, limit in limits.items()} == wanted
    assert limits["half"] == limit_for(draws, 15_000)


@pytest.fixture
def in_parts(cluster, monkeypatch, tmp_path):
    """Read a corpus as a large one is read. The tasks run here, where the blocks are small."""
    monkeypatch.setattr(windows, "LARGE_BYTES", 0)
    monkeypatch.setattr(windows, "BLOCK_BYTES", 13)
    monkeypatch.setattr(windows, "run_tasks", lambda _, __, tasks: [task.work() for task in tasks])

    def read(corpus):
        parts = windows.find_parts(corpus, 7, Stage(tmp_path), cluster)
        return [pair for part in parts for pair in part.pairs(corpus, "en", "fr")]

    return read


@pytest.mark.parametrize("end", ["", "\r\n"])
def test_a_file_read_in_parts_gives_the_same_pairs(in_parts, tmp_path, end):
    rows = [(f"é {i}" * (i % 9), f"x\u2028{i}") for i in range(100)]
    for name in "a", "b":
        for suffix, lines in {
            "en": [source for source, _ in rows],
            "fr": [target for _, target in rows],
            "tsv": ["fr\ten", *(f"{target}\t{source}" for source, target in rows)],
        }.items():
            (tmp_path / f"{name}.{suffix}").write_bytes(
                ("\r\n".join(lines[:-1]) + end).encode("utf-8-sig")
            )
    for keys in {"path": "*.tsv"}, {"source": "*.en", "target": "*.fr"}, {"target": "a.fr"}:
        corpus = CorpusFiles(**{key: tmp_path / name for key, name in keys.items()})
        assert in_parts(corpus) == list(read_pairs(corpus, "en", "fr"))


def test_a_part_names_the_line_of_a_bad_byte(in_parts, tmp_path):
    (tmp_path / "a.fr").write_bytes(b"fine\n" * 50 + b"caf\xe9\n")
    with pytest.raises(InputError, match="line 51"):
        in_parts(CorpusFiles(target=tmp_path / "a.fr"))
    (tmp_path / "a.fr").write_text("Ċ\n" * 50, encoding="utf-16")
    assert in_parts(CorpusFiles(target=tmp_path / "a.fr")) == []
