import json

import pytest

import raytm
from raytm.core.errors import InputError
from raytm.nn.controls import EOS, MASK, TERM_START
from raytm.nn.ranks import Ranks
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe
from raytm.training.feed import Feed

KEYS = {
    "memory": {"corpora": "main", "files": "reviewed.tsv"},
    "test": [{"name": "doses", "path": "test.tsv"}],
    "training": {"max_steps": 2},
    "evaluation": {"terms": ["off"], "beam": 1},
    "tagging": {"style": "tada"},
}


def test_a_run_learns_from_its_corpus_and_is_scored_with_its_memory(
    write_recipe, training_in_process, tmp_path
):
    path = write_recipe(tmp_path, **KEYS)
    (tmp_path / "reviewed.tsv").write_text("Wait for 5 hours.\tPatientez 5 heures.\n")
    (tmp_path / "test.tsv").write_text("Wait for 12 hours.\tPatientez 12 heures.\n")
    run = raytm.run(path)
    assert run.scores[0]["chrf"] == 100
    description = json.loads((run.model / "model.json").read_text())
    assert (description["format"], description["matches"]) == (3, True)
    assert raytm.Translator(run.model).engine.abilities.matches

    feed = Feed(Plan(load_recipe(path, {})).job(), Ranks())
    rows = feed.mixture.rows(0, 0)
    batch = feed.train.batch(rows, 0)
    inputs = [each.tolist() for each in batch.source.ids.tensor_split(batch.source.starts[1:])]
    shown = [ids for ids in inputs if MASK in ids]
    assert 0.25 * len(rows) < len(shown) < 0.95 * len(rows)
    for ids in shown:
        # No row is shown itself, so a match always differs in some words.
        assert ids[ids.index(MASK) - 1 :][:3] != [TERM_START, MASK, EOS]
    sentence, token, place = batch.guides.T
    guided = batch.source.ids[batch.source.starts[sentence] + place]
    assert guided.tolist() == batch.labels[token].tolist()
    # The pieces that are kept from a match are guided too, and count no more than others.
    assert set(batch.weights[token].tolist()) == {1, 2}

    with (tmp_path / "glossary.csv").open("a") as glossary:
        glossary.write("hour,heure\n")
    stages = raytm.run(path, dry_run=True).stages
    assert (stages["data"], stages["retrieve"]) == (False, True)


def test_a_memory_must_name_a_corpus(write_recipe, tmp_path):
    with pytest.raises(InputError, match=r"memory\.corpora names other"):
        raytm.run(write_recipe(tmp_path, memory={"corpora": ["other"]}), dry_run=True)
