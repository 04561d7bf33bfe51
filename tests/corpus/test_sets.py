"""What is held out, corrected and selected, on real Ray Data."""

import itertools
import json

import polars as pl
import pytest

import raytm
from raytm.core.errors import InputError
from raytm.pipeline.recipe_file import load_recipe

WORDS = ["".join(letters) for letters in itertools.product("bdfgklmnprst", "aeiou", repeat=2)]
ALIKE = {"near_copy": False}
"""For a test that counts on every one of `lines`, which differ by a few letters."""


def lines(subject, count):
    return [
        f"The {subject} is near {word}.\tLe {subject} est près de {word}." for word in WORDS[:count]
    ]


@pytest.fixture
def prepare(cluster, write_recipe, tmp_path):
    def run(corpora, filters=None, **files):
        keys = {"corpora": corpora, "tagging": {"mine": False}, "filters": filters or {}}
        recipe = write_recipe(tmp_path, **keys)
        (tmp_path / "glossary.csv").write_text("virus,virus\n")
        for name, rows in files.items():
            (tmp_path / f"{name}.tsv").write_text("\n".join(rows), encoding="utf-8")
        data = raytm.run(recipe, until="data").data
        kinds = (kind for kind in ("train", "valid", "test", "rejected") if (data / kind).exists())
        return {kind: pl.read_parquet(data / kind / "*.parquet") for kind in kinds}

    return run


def corpus(name, **keys):
    return {"name": name, "path": f"{name}.tsv", **keys}


def counts(rows):
    return dict(rows["corpus"].value_counts().rows())


def test_validation_follows_the_weights_and_a_correction_replaces_the_old_target(prepare):
    general = lines("train", 3000)
    changed = [line.replace("près de", "à côté de") for line in general[:60]]
    data = prepare(
        [
            corpus("general", weight=0.5),
            corpus("domain", weight=1.5, holdout={"test": 300}),
            corpus("early", during=[0, 0.5]),
            corpus("fix", repeat=10),
        ],
        general=general,
        domain=lines("virus", 3000),
        early=lines("bus", 1000),
        fix=[*changed, general[99]],
    )
    valid = counts(data["valid"])
    assert valid.keys() == {"general", "domain"}
    assert valid["domain"] > 2 * valid["general"]
    assert counts(data["train"])["fix"] == 610
    held = pl.col("reason").is_in(["in_valid", "near_copy"])
    rejected = data["rejected"].filter(~held, corpus="general")
    assert rejected.select("line", "reason").rows() == [
        *((line, "corrected") for line in range(1, 61)),
        (100, "duplicate"),
    ]


@pytest.mark.slow
def test_validation_has_only_what_terms_select_and_is_not_trained_on(prepare):
    shared = lines("train", 10)
    data = prepare(
        [corpus("crawl", select={"other": 0}), corpus("domain", holdout={"test": 100})],
        filters=ALIKE,
        crawl=lines("train", 3000) + lines("virus", 2000),
        domain=lines("bus", 2000) + shared,
    )
    valid = data["valid"]
    assert len(valid) == 39
    assert 10 < counts(valid)["crawl"] < 30
    assert valid.filter(corpus="crawl")["source"].str.contains("virus").all()
    assert not set(valid["source"]) & set(data["train"]["source"])
    # A pair that `select` leaves out of one corpus is not lost to another as a duplicate.
    used = pl.concat(data[kind]["source"] for kind in ("train", "valid", "test"))
    assert used.str.contains("train").sum() == len(shared)


@pytest.mark.slow
def test_documents_are_held_out_whole_from_the_pairs_most_like_a_text(prepare):
    rows = [f"{line}\tpage {at // 7}" for at, line in enumerate(lines("virus", 300))]
    like = {"like": {"source": "leaflets.tsv"}, "pairs": 300}
    data = prepare(
        [
            corpus("crawl", select=like, holdout={"test": 30, "valid": 10, "by": 3}),
            {
                "name": "mono",
                "target": "mono.tsv",
                "engine": "copy",
                "select": {"like": "clinic", "pairs": 1},
            },
            corpus("clinic"),
        ],
        filters=ALIKE,
        crawl=rows + [f"{line}\tother" for line in lines("train", 900)],
        leaflets=[f"A virus, case {number}." for number in range(50)],
        mono=["Il pleut sur la ville.", "La fièvre monte.", "Nous partons demain."],
        clinic=["The fever drops.\tLa fièvre baisse."],
    )
    assert (len(data["test"]), len(data["valid"])) == (30, 10)
    pages = [
        set((data[kind].filter(corpus="crawl")["line"] - 1) // 7)
        for kind in ("train", "valid", "test")
    ]
    assert sorted(page for each in pages for page in each) == list(range(43))
    assert data["train"].filter(corpus="mono")["target"].to_list() == ["La fièvre monte."]
    assert counts(data["rejected"].filter(reason="not_selected")) == {"crawl": 900, "mono": 2}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"weight": 0}, "greater than 0"),
        ({"weight": 2, "repeat": 2}, "give only one"),
        ({"during": [0.7, 0.3]}, "must start before it ends"),
        ({"during": [0, 70]}, "less than or equal to 1"),
        ({"during": [0, 0.7]}, "no corpus is in use after 0.7"),
        ({"during": [0.2, 1]}, "no corpus is in use after 0 "),
        ({"select": {"like": "b"}}, "`like` and `pairs` go together"),
        ({"select": {"like": "b.txt", "pairs": 5}}, "names b.txt, which is no other corpus"),
        ({"select": {"like": {"targt": "b.txt"}, "pairs": 5}}, "Did you mean target"),
        ({"engine": "copy", "select": {"like": {"source": "b"}, "pairs": 5}}, "needs target text"),
        ({"holdout": {"by": "file"}}, "needs a number of pairs"),
    ],
)
def test_keys_that_cannot_be_meant_are_refused(tmp_path, keys, message):
    languages = {"source": "en", "target": "fr"}
    recipe = {"languages": languages, "output": "run", "corpora": [corpus("a", **keys)]}
    (path := tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
    with pytest.raises(InputError, match=message):
        load_recipe(path, {})
