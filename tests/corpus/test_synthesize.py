"""Synthetic corpora on real Ray, through a command that logs what it is given."""

import json
import sys

import polars as pl
import pytest

import raytm
from raytm.core.errors import InputError

pytestmark = pytest.mark.usefixtures("cluster")

ENGINE = """
import pathlib, sys
lines = sys.stdin.read().splitlines()
if pathlib.Path("broken").exists() and any("toux" in line for line in lines):
    sys.exit("out of memory")
with open("sent.txt", "a") as log:
    log.write("".join(line + "\\n" for line in lines))
words = {"fièvre": "fever", "toux": "hack", "zona": "shingles", "fiebre": "fever"}
for line in lines:
    print(*(words.get(word, word.upper()) for word in line.split()))
"""
COMMAND = {"command": [sys.executable, "-X", "utf8", "engine.py"], "batch_lines": 10}
MAIN = {"name": "main", "path": "corpus.tsv"}
TERMS = "fever,fièvre\ncough,toux\nplague,peste\n"


@pytest.fixture
def write(write_recipe, tmp_path):
    def make(*corpora, **keys):
        keys["filters"] = {"near_duplicate": False, "near_copy": False}
        recipe = write_recipe(tmp_path, pairs=100, corpora=[MAIN, *corpora], **keys)
        counts = {"une fièvre forte": 30, "la toux": 3, "le zona": 4, "rien de spécial": 20}
        lines = [f"{text} numéro {i}" for text, count in counts.items() for i in range(count)]
        text = "\r\n".join([*lines, "", lines[30], "toux " * 300])
        (tmp_path / "mono.fr").write_text(text, encoding="utf-8-sig")
        (tmp_path / "engine.py").write_text(ENGINE, encoding="utf-8")
        (tmp_path / "glossary.csv").write_text(TERMS, encoding="utf-8")
        return recipe

    return make


def take_sent(folder):
    path = folder / "sent.txt"
    lines = path.read_text(encoding="utf-8").splitlines()
    path.write_text("")
    return lines


def rows_of(result, corpus, kind="train"):
    return pl.read_parquet(result.data / kind / "*.parquet").filter(corpus=corpus)


def test_sentences_are_selected_by_term_and_a_new_term_sends_only_its_own(write, tmp_path):
    select = {"other": 0, "per_term": 5}
    recipe = write({"name": "mono", "target": "mono.fr", "engine": COMMAND, "select": select})
    first = raytm.run(recipe, until="data")
    assert sorted(line.split()[1] for line in take_sent(tmp_path)) == ["fièvre"] * 5 + ["toux"] * 3
    counts = json.loads((first.data / "manifest.json").read_text())["corpora"]["mono"]
    assert (counts["read"], counts["kept"], counts["grounded"]) == (60, 8, 5)
    assert counts["rejected"] == {"duplicate": 1, "empty": 1, "not_selected": 49, "too_long": 1}
    assert rows_of(first, "mono")["tagged_source"][0].startswith("UNE <S> MASK <C> fièvre </C>")
    coverage = json.loads((first.data / "coverage.json").read_text())
    assert coverage["lost"] == {"cough": {"sentences": 3, "lost": 3}}
    assert "plague" in coverage["without_example"]
    assert "fever" not in coverage["without_example"]

    (tmp_path / "glossary.csv").write_text(TERMS + "shingles,zona\n", encoding="utf-8")
    second = raytm.run(recipe, until="data")
    assert sorted(take_sent(tmp_path)) == [f"le zona numéro {i}" for i in range(4)]
    assert set(rows_of(first, "mono")["line"]) < set(rows_of(second, "mono")["line"])
    assert all(second.stages[name] for name in ("split", "vocabulary", "mine", "measure"))

    raytm.run(recipe, until="data", overrides={"corpora.1.engine.version": 2})
    assert len(take_sent(tmp_path)) == 12


@pytest.mark.slow
def test_what_a_dying_engine_had_translated_is_kept(write, tmp_path):
    recipe = write({"name": "mono", "target": "mono.fr", "engine": COMMAND})
    (tmp_path / "broken").touch()
    with pytest.raises(InputError, match="Its last words:\n  out of memory"):
        raytm.run(recipe, until="data")
    before = take_sent(tmp_path)
    (tmp_path / "broken").unlink()
    result = raytm.run(recipe, until="data")
    after = take_sent(tmp_path)
    assert (len(before), len(after), len(rows_of(result, "mono"))) == (50, 7, 57)
    assert set(before).isdisjoint(after)


@pytest.mark.slow
def test_a_lost_actor_is_replaced_a_bounded_number_of_times(write, tmp_path):
    recipe = write({"name": "mono", "target": "mono.fr", "engine": COMMAND})
    killer = """
import os, pathlib
if lives := sorted(pathlib.Path().glob("death*")):
    lives[0].unlink(missing_ok=True)
    os.kill(os.getppid(), 9)
    os._exit(1)
"""
    (tmp_path / "engine.py").write_text(killer + ENGINE, encoding="utf-8")
    for number in range(50):
        (tmp_path / f"death{number}").touch()
    with pytest.raises(InputError, match="lost its worker 4 times"):
        raytm.run(recipe, until="data")
    for path in sorted(tmp_path.glob("death*"))[1:]:
        path.unlink()
    rows = rows_of(raytm.run(recipe, until="data"), "mono")
    assert not any(tmp_path.glob("death*"))
    numbers = (rows[side].str.extract(r"(\d+)$").to_list() for side in ("source", "target"))
    assert (len(rows), next(numbers)) == (57, next(numbers))


def test_a_third_language_copied_text_and_a_synthetic_validation_set(write, tmp_path):
    recipe = write(
        {"name": "books", "path": "books.csv", "engine": COMMAND | {"from": "es"}},
        {"name": "notes", "target": "mono.fr", "engine": "copy"},
        {"name": "capped", "path": "capped.tsv", "select": {"other": 0, "per_term": 2}},
        valid=[{"name": "made", "target": "valid.fr", "engine": COMMAND}],
        cleaning={"drop_identical": True},
    )
    (tmp_path / "books.csv").write_text("fr,es\nla fièvre jaune,la fiebre amarilla\n", "utf-8")
    (tmp_path / "valid.fr").write_text("le zona numéro 1\n", encoding="utf-8")
    capped = [f"fever {i}\tfièvre {i}\n" for i in range(9)] + ["a plague\tune peste\n"]
    (tmp_path / "capped.tsv").write_text("".join(capped), encoding="utf-8")
    result = raytm.run(recipe, until="data")
    assert rows_of(result, "books").select("source", "target").rows() == [
        ("LA fever AMARILLA", "la fièvre jaune")
    ]
    notes = rows_of(result, "notes")
    assert (len(notes), notes["source"].to_list()) == (56, notes["target"].to_list())
    assert rows_of(result, "made", "valid")["source"].to_list() == ["LE shingles NUMÉRO 1"]
    assert rows_of(result, "capped")["source"].str.slice(0, 5).to_list() == ["fever"] * 2 + [
        "a pla"
    ]


def test_an_engine_for_the_wrong_direction_is_refused_before_any_work(write, untrained, tmp_path):
    recipe = write({"name": "mono", "target": "mono.fr", "engine": str(untrained())})
    with pytest.raises(InputError, match=r"the engine of mono: .* translates from en to fr"):
        raytm.run(recipe)
    assert not (tmp_path / "run").exists()
