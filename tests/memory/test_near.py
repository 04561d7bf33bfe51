import random

import pytest

from raytm.core.errors import InputError
from raytm.documents.memories import load_memory
from raytm.languages.language import Language
from raytm.memory.memory import Memory
from raytm.memory.near import NearIndex
from raytm.memory.similarity import similarity
from raytm.memory.units import Occurrence

LANGUAGES = Language.of("en"), Language.of("fr")


def nearest(memory, text):
    return [(score, unit.target) for score, unit in memory.nearest(text, Occurrence(), LANGUAGES)]


@pytest.mark.parametrize(
    ("text", "other", "score"),
    [
        ("Take 5 tablets.", "Take 5 tablets.", 100),
        ("Take 2.5 tablets.", "take 10 tablets", 99),
        ("Delete %1$s from {folder}", "Delete %s from $(ARG1)", 99),
        ("Take one red tablet.", "Take one blue tablet.", 75),
        ("Take one tablet.", "Take one tablet with water.", 60),
        ("Press F1 now", "Press F2 now", 66),
        ("打开新的文件夹。", "打开旧的文件夹。", 85),
    ],
)
def test_the_score_is_the_share_of_words_that_need_no_edit(text, other, score):
    assert similarity(text, other) == similarity(other, text) == score


@pytest.mark.parametrize(
    "words", [[f"w{n} " for n in range(40)], [*"打开关闭新旧的文件夹表格图形"]]
)
def test_the_index_finds_what_a_full_scan_does(words):
    chance = random.Random(1)
    texts = ["".join(chance.choices(words, k=chance.randint(0, 6))) for _ in range(1100)]
    stored, queries = texts[100:], filter(None, texts[:100])
    index = NearIndex.of(stored)
    for query in queries:
        best = max(min(99, similarity(query, each)) for each in stored)
        assert [score for score, _ in index.nearest(query, 50)[:1]] == [best] * (best >= 50)


@pytest.mark.parametrize("stored", [[], [""], ["…"]])
def test_an_index_without_words_finds_nothing(stored):
    assert NearIndex.of(stored).nearest("Take one tablet.", 50) == []


def test_a_sentence_of_a_stored_paragraph_is_a_match_if_the_sentences_pair_off():
    source = "Open the blue box. Then take one tablet with water."
    paired = Memory([(source, "Ouvrez la boîte bleue. Prenez ensuite un cachet avec de l'eau.")])
    joined = Memory([(source, "Ouvrez la boîte bleue et prenez un cachet avec de l'eau.")])
    assert nearest(paired, "Open the red box.") == [(75, "Ouvrez la boîte bleue.")]
    assert nearest(joined, "Open the red box.") == []


def test_of_equal_matches_a_later_files_wins(tmp_path):
    (tmp_path / "old.tsv").write_text("Go to page 12.\tAllez page 12.\n")
    (tmp_path / "new.tsv").write_text("Go to page 700.\tPassez à la page 700.\n")
    memory = load_memory([tmp_path / "old.tsv", tmp_path / "new.tsv"], "en", "fr")
    assert nearest(memory, "Go to page 13.")[0] == (99, "Passez à la page 700.")


def test_near_is_the_least_score():
    units = [("Open the blue box.", "Ouvrez la boîte bleue.")]
    found = [len(nearest(Memory(units, near), "Open the red box.")) for near in (75, 76, 100)]
    assert found == [1, 0, 0]
    with pytest.raises(InputError, match="from 50 to 100"):
        Memory(units, 30)


def test_a_large_files_near_index_is_kept_until_the_file_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("raytm.memory.files.CACHED_FROM_BYTES", 1)
    monkeypatch.setenv("RAYTM_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "memory.tsv"

    def found():
        return nearest(load_memory(path, "en", "fr"), "Open the red box.")

    path.write_text("Open the blue box.\tOuvrez la boîte bleue.\n")
    assert found() == found() == [(75, "Ouvrez la boîte bleue.")]
    [kept] = (tmp_path / "cache").glob("memories/*.npz")
    kept.write_bytes(kept.read_bytes()[:200])
    assert found() == [(75, "Ouvrez la boîte bleue.")]
    path.write_text("Rest now.\tRepos.\nOpen the red door.\tOuvrez la porte rouge.\n")
    assert found() == [(75, "Ouvrez la porte rouge.")]
