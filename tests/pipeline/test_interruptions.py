"""Runs in processes of their own, each with its own Ray, that are stopped half-way."""

import json
import os
import signal
import sys
import time
from contextlib import suppress

import polars as pl
import psutil
import pytest
from safetensors import safe_open

import raytm

pytestmark = pytest.mark.slow

TRAINING = {
    "workers": 2,
    "gpu": False,
    "max_steps": 150,
    "batch_tokens": 200,
    "checkpoint_minutes": 0.001,
}


def stop_when(recipe, pattern, number, look=lambda processes: None):
    """Start a run, and signal its driver alone once a file exists. Returns what is left of it."""
    words = [sys.executable, "-m", "raytm", "run", recipe, "--until", "model"]
    with (recipe.parent / "errors.txt").open("w") as errors:
        driver = psutil.Popen(words, stdout=errors, stderr=errors)
    processes = []
    try:
        while not any((recipe.parent / "run").glob(pattern)):
            assert driver.poll() is None, (recipe.parent / "errors.txt").read_text()
            time.sleep(0.02)
        driver.suspend()
        processes = driver.children(recursive=True)
        agents = [process for process in processes if is_agent(process)]
        look([driver, *processes])
        driver.send_signal(number)
        driver.resume()
        status = driver.wait(60)
        # After SIGKILL nobody stops Ray's two idle agents, which are slow to notice.
        mortal = [p for p in processes if number != signal.SIGKILL or p not in agents]
        _, alive = psutil.wait_procs(mortal, timeout=15)
        return status, [p.cmdline() for p in alive if p.status() != psutil.STATUS_ZOMBIE]
    finally:
        for process in [driver, *processes]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def is_agent(process):
    with suppress(psutil.Error):
        return "agent" in " ".join(process.cmdline()[:3]).lower()


def listens_on_loopback_alone(processes):
    addresses = set()
    for process in processes:
        try:
            connections = process.net_connections("inet")
        except psutil.NoSuchProcess:
            continue
        addresses |= {end.ip for each in connections for end in (each.laddr, each.raddr) if end}
    assert addresses
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


@pytest.fixture(scope="module")
def recipes(write_recipe, tmp_path_factory):
    model = {"size": "tiny", "width": 32, "feed_forward": 64, "dropout": 0.1}
    return [
        write_recipe(tmp_path_factory.mktemp("run"), training=TRAINING, model=model)
        for _ in range(3)
    ]


@pytest.fixture(scope="module")
def undisturbed(cluster, recipes):
    return raytm.run(recipes[0], until="model")


def test_a_run_stopped_in_preparation_and_in_training_resumes_to_the_same_model(
    undisturbed, recipes
):
    recipe, output = recipes[1], recipes[1].parent / "run"
    status, left = stop_when(recipe, "stages/filter/*/receipts/*.json", signal.SIGINT)
    assert (status, left) == (130, [])
    assert "Traceback" not in (recipe.parent / "errors.txt").read_text()
    assert not (output / "run.json").exists()
    (shard,) = output.glob("stages/read/*/*.parquet")
    written = shard.stat().st_mtime_ns

    checkpoint = "stages/train/*/checkpoint-*/state.safetensors"
    status, left = stop_when(recipe, checkpoint, signal.SIGKILL, listens_on_loopback_alone)
    assert (status, left) == (-signal.SIGKILL, [])
    with safe_open(next(output.glob(checkpoint)), "pt") as file:
        assert 0 < json.loads(file.metadata()["history"])["step"] < TRAINING["max_steps"]

    resumed = raytm.run(recipe, until="model")
    assert shard.stat().st_mtime_ns == written
    weights = [(each.model / "weights.safetensors").read_bytes() for each in (resumed, undisturbed)]
    assert weights[0] == weights[1]


def test_one_worker_prepares_the_rows_that_two_do(undisturbed, recipes, command):
    recipe = recipes[2]
    assert stop_when(recipe, "stages/split/*/receipts/*.json", signal.SIGKILL)[1] == []
    one_core = os.environ | {"RAY_OVERRIDE_RESOURCES": '{"CPU": 1}'}
    assert command("run", recipe, "--until", "data", env=one_core).returncode == 0
    data = raytm.run(recipe, until="data").data
    rows = [pl.read_parquet(folder / "train" / "*.parquet") for folder in (data, undisturbed.data)]
    assert rows[0]["tagged_source"].count() > 100
    assert rows[0].equals(rows[1])
