"""Ray Train itself, on the released run's data."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe
from raytm.training.launcher import launch

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[1] / "stored" / "4015f59"


def released_job(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "released")
    plan = Plan(
        load_recipe(folder / "recipe.yaml", {"output": "unfinished", "training.workers": 2})
    )
    (tmp_path / "glossary.json").write_bytes(plan.snapshot)
    job = plan.job()
    return replace(
        job, vocabulary=job.data.folder / "vocabulary", glossary=tmp_path / "glossary.json"
    )


def workers():
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [process] * "".join(process.cmdline()).startswith("ray::RayTrainWorker")
    return found


def test_ray_train_restarts_a_killed_worker_and_the_weights_are_the_same(cluster, tmp_path, caplog):
    calm, disturbed = (released_job(tmp_path / name) for name in ("calm", "disturbed"))
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(launch, disturbed, cluster)
        while not any(disturbed.checkpoints.glob("checkpoint-*/state.safetensors")):
            assert not training.done(), training.exception()
            time.sleep(0.02)
        first, second = workers()
        ends = {c.laddr.ip for each in (first, second) for c in each.net_connections("inet")}
        second.kill()
        training.result()
    assert ends <= {"127.0.0.1", "::ffff:127.0.0.1"}
    assert "training goes on from its checkpoint" in caplog.text
    reported = json.loads((disturbed.checkpoints / "checkpoint_manager_snapshot.json").read_text())
    assert "valid_loss" in reported["latest_checkpoint_result"]["metrics"]

    (calm.checkpoints / "checkpoint_manager_snapshot.json").write_text("{ cut short")
    launch(calm, cluster)
    weights = [(job.model / "weights.safetensors").read_bytes() for job in (calm, disturbed)]
    assert weights[0] == weights[1]
