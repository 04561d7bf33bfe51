"""What can be made again is made again, and the rest is named."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

import raytm
from raytm.cluster.cluster import Cluster
from raytm.core.errors import Damaged, InputError
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe
from raytm.pipeline.retrain import retrain
from raytm.pipeline.run import make_data
from raytm.training.launcher import launch

RELEASED = Path(__file__).parents[1] / "stored" / "4015f59"


@pytest.fixture(scope="module")
def finished(cluster, tmp_path_factory):
    """The released run, finished on real Ray Train, with every stage and the last checkpoint."""
    folder = shutil.copytree(RELEASED, tmp_path_factory.mktemp("damage") / "finished")
    shutil.rmtree(folder / "run")
    (folder / "unfinished").rename(folder / "run")
    raytm.run(folder / "recipe.yaml")
    return folder


@pytest.fixture
def recipe(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy") / "recipe.yaml"


def cut(recipe, *patterns):
    """Cut files to half their length, and return what they held."""
    before = {}
    for pattern in patterns:
        paths = list((recipe.parent / "run").glob(pattern))
        assert paths, pattern
        for path in paths:
            before[path] = path.read_bytes()
            os.truncate(path, len(before[path]) // 2)
    return before


def rows(data):
    return pl.read_parquet(data / "train" / "*.parquet")


def test_damaged_records_are_written_again_without_ray(recipe, command):
    before = cut(recipe, "run.json", "data/*/manifest.json")
    cut(recipe, "stages/digests.json", "leases/*.json")
    done = command("run", recipe, "--address", "nowhere")
    assert done.returncode == 0, done.stderr
    assert {path: json.loads(path.read_bytes()) for path in before} == {
        path: json.loads(content) for path, content in before.items()
    }


def test_a_damaged_registry_record_is_named(recipe):
    cut(recipe, "registry/000002.json")
    with pytest.raises(Damaged, match=r"000002\.json is damaged.*\n.*delete the registry folder"):
        raytm.run(recipe)


def test_damaged_shards_and_receipts_are_made_again(recipe, finished, caplog):
    cut(recipe, "data/*/train/*", "stages/measure/*/*.parquet", "stages/vocabulary/*/*.spm")
    cut(recipe, "stages/split/*/receipts/sets.json", "stages/split/*/matched*.json")
    data = raytm.run(recipe, until="data").data
    assert rows(data).equals(rows(RELEASED / "run" / "data" / data.name))
    assert "main-00000.parquet is damaged: it is cut short. It is made again." in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("shard", ["data/*/cache/*.arrow", "stages/measure/*/*.parquet"])
def test_a_shard_with_a_changed_byte_is_made_again(cluster, tmp_path, caplog, shard):
    recipe = shutil.copytree(RELEASED, tmp_path / "copy") / "recipe.yaml"
    data = raytm.run(recipe, until="data", overrides={"output": "new"}).data
    (path,) = (recipe.parent / "new").glob(shard)
    content = path.read_bytes()
    at = len(content) // 2
    path.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
    if shard.startswith("stages"):
        shutil.rmtree(data)
    raytm.run(recipe, until="data", overrides={"output": "new"})
    assert f"{path} is damaged: its checksum does not match. It is made again." in caplog.text
    assert path.read_bytes() == content


def test_lost_weights_are_named_by_retrain_and_rebuilt_by_run(recipe, training_in_process):
    (weights,) = recipe.parent.glob("run/models/*/weights.safetensors")
    content = weights.read_bytes()
    weights.unlink()
    with pytest.raises(Damaged, match=r"weights\.safetensors is missing.\nVersion 1 is live"):
        retrain(load_recipe(recipe, {}))
    raytm.run(recipe, until="model")
    assert weights.read_bytes() == content
    assert retrain(load_recipe(recipe, {})).kind == "unchanged"


def test_damaged_scores_are_computed_again(recipe):
    scores = raytm.run(recipe).scores
    cut(recipe, "scores/*/scores.json")
    assert raytm.run(recipe).scores == scores


def test_an_exception_in_the_loop_stops_at_once_and_is_whole_in_the_log(recipe, caplog):
    output, plan = recipe.parent / "run", Plan(load_recipe(recipe, {}))
    job = replace(plan.job(), seed=-1, checkpoints=output / "new")
    with (
        Cluster(output=output) as cluster,
        pytest.raises(InputError, match=r"stopped with ValueError: .*\nThe traceback .*ray\.log"),
    ):
        launch(job, cluster)
    assert "goes on from its checkpoint" not in caplog.text
    assert "in batch_by_tokens" in (output / "ray.log").read_text().partition("training failed")[2]


@pytest.mark.parametrize("name", ["corpus.tsv", "test-1.tsv", "test-2.tsv"])
def test_a_file_that_changes_between_hashing_and_reading_gets_no_receipt(recipe, cluster, name):
    folder, keys = recipe.parent, {"test": [{"name": "files", "path": "test-*.tsv"}]}
    if name == "corpus.tsv":
        keys["output"] = "new"
    (folder / "test-1.tsv").write_text("A hashed line.\tUne ligne.\n")
    plan = Plan(load_recipe(recipe, keys))
    (folder / name).write_text("Another line.\tUne autre.\n")
    with pytest.raises(InputError, match=f"{name} changed while raytm was at work"):
        make_data(plan, cluster)
    stages = plan.preparation
    assert not stages.split.receipt("sets").exists()
    assert stages.read["main"].receipt("shards").exists() == (name != "corpus.tsv")


def test_a_glossary_that_changes_after_planning_changes_no_row(recipe, cluster):
    plan = Plan(load_recipe(recipe, {}))
    stages = plan.preparation
    for stage in stages.data, stages.groups[0].match:
        shutil.rmtree(stage.folder)
    (recipe.parent / "terms.csv").write_text("the,le\n")
    make_data(plan, cluster)
    assert rows(stages.data.folder).equals(rows(RELEASED / "run/data" / stages.data.fingerprint))
