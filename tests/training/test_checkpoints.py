"""Resuming past damage. The loop runs here, on the released run's data."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch
from safetensors.torch import load_file

from raytm.core.errors import InputError
from raytm.nn.ranks import Ranks
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe
from raytm.training.feed import Feed
from raytm.training.loop import Reporter, make_learner, train

RELEASED = Path(__file__).parents[1] / "stored" / "4015f59"


@pytest.fixture
def job(tmp_path):
    """A job whose only checkpoint, at step 12, is the released one."""
    folder = shutil.copytree(RELEASED, tmp_path / "released")
    plan = Plan(load_recipe(folder / "recipe.yaml", {"output": "unfinished"}))
    (tmp_path / "glossary.json").write_bytes(plan.snapshot)
    job = plan.job()
    return replace(
        job, vocabulary=job.data.folder / "vocabulary", glossary=tmp_path / "glossary.json"
    )


class StopAfter(Reporter):
    def __init__(self, step):
        self.step = step

    def after_step(self, history, progress):
        if history.step == self.step:
            raise InterruptedError


def losses(model):
    return [
        v["valid_loss"] for v in json.loads((model / "training.json").read_text())["validations"]
    ]


@pytest.mark.parametrize(
    ("stop", "damaged", "step"),
    [(23, "checkpoint-000000023/state", 17), (23, "step-23", 17), (None, "latest", 0)],
)
def test_training_resumes_from_the_checkpoint_before_a_damaged_one(
    job, caplog, tmp_path, stop, damaged, step
):
    undisturbed = replace(job, checkpoints=tmp_path / "checkpoints", model=tmp_path / "model")
    if step:
        shutil.copytree(job.checkpoints, undisturbed.checkpoints)
    train(undisturbed, Ranks())
    if stop:
        with pytest.raises(InterruptedError):
            train(job, Ranks(), StopAfter(stop))
    os.truncate(job.checkpoints / f"{damaged}.safetensors", 9000)
    train(job, Ranks())
    (warning,) = caplog.messages
    assert f"{damaged}.safetensors is damaged" in warning
    assert warning.endswith(f"from step {step}.")
    assert losses(job.model) == pytest.approx(losses(undisturbed.model), rel=1e-6)
    assert len(list(job.checkpoints.iterdir())) == 1 + job.settings.average_best


def test_every_number_of_the_released_checkpoint_is_loaded(job):
    stored = load_file(job.checkpoints / "latest.safetensors")
    learner = make_learner(job, Feed(job, Ranks()).vocabulary, Ranks())
    learner.load(stored)
    assert any(name.startswith("muon.") for name in stored)
    torch.testing.assert_close(learner.state(), stored, rtol=0, atol=0)


def test_best_weights_that_every_checkpoint_needs_are_named(job):
    (job.checkpoints / "step-6.safetensors").write_bytes(b"")
    latest = (job.checkpoints / "latest.safetensors").read_bytes()
    with pytest.raises(
        InputError, match=r"step-6\.safetensors is damaged.*\n.*train from the start"
    ):
        train(job, Ranks())
    assert (job.checkpoints / "latest.safetensors").read_bytes() == latest


@pytest.mark.parametrize("damaged", ["checkpoint-000000023/state", "step-23"])
def test_one_changed_bit_of_a_checkpoint_is_noticed(job, caplog, damaged):
    with pytest.raises(InterruptedError):
        train(job, Ranks(), StopAfter(23))
    path = job.checkpoints / f"{damaged}.safetensors"
    content = bytearray(path.read_bytes())
    content[-40] ^= 1
    path.write_bytes(content)
    with pytest.raises(InterruptedError):
        train(job, Ranks(), StopAfter(18))
    (warning,) = caplog.messages
    assert f"{damaged}.safetensors is damaged" in warning
    assert warning.endswith("from step 17.")


def test_the_interval_between_checkpoints_starts_after_a_slow_save(job, monkeypatch):
    clock, saves = [0.0], []

    class SlowDisk(Reporter):
        def after_step(self, history, progress):
            clock[0] += 25

        def after_checkpoint(self, history, folder):
            saves.append(history.step)
            clock[0] += 1000

    monkeypatch.setattr("raytm.training.loop.time", Mock(monotonic=lambda: clock[0]))
    settings = job.settings.model_copy(update={"checkpoint_minutes": 1, "max_steps": 17})
    train(replace(job, settings=settings), Ranks(), SlowDisk())
    assert saves == [16, 17]
