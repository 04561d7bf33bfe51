"""Corpora of many shards, on real Ray Data and its actor pools."""

import re
from dataclasses import replace

import polars as pl
import pytest

import raytm
from raytm.corpus import deduplicate, stream
from raytm.corpus.files import translations, windows
from raytm.pipeline.recipe import Recipe


@pytest.mark.slow
@pytest.mark.parametrize("large", [False, True])
def test_many_shards_give_the_rows_of_one(cluster, write_recipe, tmp_path, monkeypatch, large):
    """A large corpus also goes through Ray's shuffle, and is matched on an actor pool."""
    corpora = [
        {"name": "main", "path": "corpus.tsv", "holdout": {"valid": 10, "test": 10}},
        {"name": "main-2", "path": "again.tsv", "select": {"other": 30, "per_term": 2}},
        {"name": "mono", "target": "mono.fr", "engine": {"command": ["rev"], "batch_lines": 8}},
    ]
    recipe = write_recipe(tmp_path, pairs=700, corpora=corpora, filters=False)
    lines = (tmp_path / "corpus.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "corpus.tsv").write_text("".join(lines[:500] + lines[:7]), encoding="utf-8")
    # Its first two shards hold nothing but duplicates.
    (tmp_path / "again.tsv").write_text("".join(lines[400:]), encoding="utf-8")
    notes = [""] * 50 + [f"note {number % 70}" for number in range(120)]
    (tmp_path / "mono.fr").write_text("\n".join(notes))
    whole = raytm.run(recipe, until="data").data

    settings = Recipe.data_settings
    monkeypatch.setattr(Recipe, "data_settings", lambda r: replace(settings(r), shard_pairs=50))
    monkeypatch.setattr(windows, "LARGE_BYTES", 0)
    if large:
        monkeypatch.setattr(deduplicate, "PARTS_PER_BUCKET", 2)
        monkeypatch.setattr(translations, "SHARDS_PER_BUCKET", 2)
        monkeypatch.setattr(stream, "SHARDS_PER_ACTOR", 20 // sum(cluster.resources().node_cpus))
    output = tmp_path / "sharded"
    sharded = raytm.run(recipe, until="data", overrides={"output": "sharded"}).data

    def rows(data, kind):
        return pl.read_parquet(data / kind / "*.parquet").sort("corpus", "line")

    assert len(list((sharded / "train").iterdir())) == 11 + 6 + 4
    for kind in "train", "rejected", "valid", "test":
        assert rows(sharded, kind).equals(rows(whole, kind)), kind
    assert (sharded / "coverage.json").read_text() == (whole / "coverage.json").read_text()
    assert rows(sharded, "train").filter(corpus="mono")["source"].to_list() == [
        note[::-1] for note in notes[50:120]
    ]
    assert len(rows(sharded, "rejected").filter(reason="duplicate")) > 140
    # One file for each part, however many buckets there are.
    assert len(list(output.glob("stages/split/*/hashes/*"))) == 3 + 2 + 1
    assert len(pl.read_parquet(output / "stages/translations/*/*.parquet")) == 70
    log = (output / "ray.log").read_text()
    for operator in "match_.*ActorPool", "deduplicate_.*Shuffle", "look up_.*Shuffle":
        assert bool(re.search(f"Dataset {operator}", log)) == large
