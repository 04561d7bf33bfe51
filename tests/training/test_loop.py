"""The loop as a plain function, on data that Ray prepared."""

import gc
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import ray
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import raytm
from raytm.core.errors import InputError
from raytm.nn.controls import TARGET_START
from raytm.nn.ranks import Ranks
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe
from raytm.training.feed import Feed, Update
from raytm.training.history import History
from raytm.training.loop import make_learner, train
from raytm.training.process_group import use_rays_interface
from raytm.training.settings import TrainingSettings


def prepared(recipe):
    raytm.run(recipe, until="data")
    return Plan(load_recipe(recipe, {})).job()


@pytest.fixture(scope="module")
def job(cluster, write_recipe, tmp_path_factory):
    return prepared(write_recipe(tmp_path_factory.mktemp("loop")))


def varied(job, folder, **keys):
    settings = TrainingSettings(precision="float32", **keys)
    folders = {name: folder / name for name in ("checkpoints", "model", "logs")}
    return replace(job, settings=settings, **folders)


def gradient(job, count, ranks):
    feed, rows = Feed(job, ranks), np.arange(count)
    learner = make_learner(job, feed.vocabulary, ranks)
    learner.backward(feed[Update(rows, epoch=1, batches=1)], int(feed.train.lengths[rows].sum()))
    return learner.optimiser.gradient


def test_one_two_and_three_workers_compute_the_same_gradient(job, tmp_path):
    job = varied(job, tmp_path)

    @ray.remote(num_cpus=0)
    def work(rank):
        use_rays_interface()
        gradients = []
        # With three workers and two rows, one worker has nothing to do, and must not hang.
        for count, rows in (2, 41), (3, 41), (3, 2):
            if rank < count:
                store = Path(tmp_path, f"store-{count}-{rows}").as_uri()
                torch.distributed.init_process_group("gloo", store, rank=rank, world_size=count)
                # Each worker makes one pass, or several that accumulate.
                small = varied(job, tmp_path, micro_batch_tokens=9999 if count == 2 else 100)
                gradients.append((rows, gradient(small, rows, Ranks(rank, count))))
                # A learner that outlives its process group may deadlock as it is freed.
                gc.collect()
                torch.distributed.destroy_process_group()
        return gradients

    parts = ray.get([work.remote(rank) for rank in range(3)], timeout=200)
    results = [each for part in parts for each in part]
    assert len(results) == 8
    for rows, theirs in results:
        alone = gradient(job, rows, Ranks())
        assert alone.abs().max() > 1e-2
        torch.testing.assert_close(theirs, alone, atol=1e-5, rtol=0)


def test_accumulating_gives_the_same_gradient(job, tmp_path):
    whole, parts = (
        gradient(varied(job, tmp_path, micro_batch_tokens=n), 41, Ranks()) for n in (9999, 50)
    )
    torch.testing.assert_close(parts, whole, atol=1e-5, rtol=0)


def test_bfloat16_gives_nearly_the_same_gradient(job, tmp_path):
    half = replace(job, settings=TrainingSettings(precision="bfloat16"))
    exact, rough = gradient(varied(job, tmp_path), 8, Ranks()), gradient(half, 8, Ranks())
    assert 0 < (rough - exact).norm() < 0.1 * exact.norm()


def test_guides_point_from_a_copied_piece_to_the_same_piece_in_its_tag(job):
    batch = Feed(job, Ranks()).train.batch(np.arange(200), epoch=1)
    sentence, token, place = batch.guides.T
    sources = batch.source.pad(batch.source.ids[:, None])[..., 0]
    assert len(token) > 100
    assert torch.equal(sources[sentence, place], batch.labels[token])


def test_the_papers_method_has_no_guides_and_the_same_tags_in_each_epoch(job):
    job = replace(job, tagging=job.tagging.model_copy(update={"mine": False}))
    first, second = (Feed(job, Ranks()).train.batch(np.arange(200), epoch) for epoch in (0, 1))
    assert TARGET_START in first.source.ids
    assert torch.equal(first.source.ids, second.source.ids)
    assert len(first.guides) == 0


def test_the_model_is_the_mean_of_the_best_checkpoints(job, tmp_path):
    job = varied(job, tmp_path, max_steps=8, validate_every=2, average_best=3, optimizer="adam")
    train(job, Ranks())
    best = History.of(job.model).best_steps(3)
    kept = [load_file(job.checkpoints / f"step-{step}.safetensors") for step in best]
    assert len(kept) == 3
    for name, weights in load_file(job.model / "weights.safetensors").items():
        torch.testing.assert_close(weights, torch.stack([each[name] for each in kept]).mean(0))


@pytest.mark.slow
def test_loaders_change_no_weight(cluster, write_recipe, tmp_path):
    weights = []
    for loaders in 0, 2:
        training = {"max_steps": 30, "batch_tokens": 200, "workers": 1, "loaders": loaders}
        recipe = write_recipe(tmp_path, output=f"run{loaders}", training=training)
        weights.append(
            (raytm.run(recipe, until="model").model / "weights.safetensors").read_bytes()
        )
    assert weights[0] == weights[1]


@pytest.mark.slow
def test_compiling_changes_no_gradient(job, tmp_path):
    plain, compiled = (
        gradient(varied(job, tmp_path, compile=c), 41, Ranks()) for c in (False, True)
    )
    torch.testing.assert_close(compiled, plain, atol=1e-5, rtol=0)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_gpu_is_fed_pinned_batches(job, tmp_path):
    feed = Feed(varied(job, tmp_path, loaders=0), Ranks(device=torch.device("cuda")))
    assert next(feed.resume(History()))[1][0].labels.is_pinned()


def test_tensorboard_reads_each_validation_once(job, tmp_path):
    job = varied(job, tmp_path, max_steps=6, validate_every=2, batch_tokens=200)
    train(job, Ranks())
    events = EventAccumulator(str(job.logs)).Reload()
    history = json.loads((job.model / "training.json").read_text())
    logged = events.Scalars("valid/loss")
    assert [event.step for event in logged] == [2, 4, 6]
    expected = [each["valid_loss"] for each in history["validations"]]
    assert [event.value for event in logged] == pytest.approx(expected)
    assert len(events.Scalars("train/learning_rate")) == 3


def test_max_minutes_ends_a_run_that_would_go_on(job, tmp_path):
    job = varied(job, tmp_path, max_minutes=0.01, max_epochs=10**6, patience=10**6)
    train(job, Ranks())
    history = json.loads((job.model / "training.json").read_text())
    assert history["finished"]
    assert history["validations"][-1]["step"] == history["step"]


def test_a_loss_that_is_not_finite_stops_the_run(job, tmp_path):
    with pytest.raises(InputError, match="diverged"):
        train(varied(job, tmp_path, learning_rate=1e30, max_steps=20), Ranks())


def test_a_tiny_model_learns_a_copy_task(cluster, write_recipe, tmp_path):
    chance, words = random.Random(1), ["ba", "de", "fi", "go", "hu", "ja", "ke", "li", "mo", "nu"]
    lines = list({" ".join(chance.choices(words, k=chance.randint(3, 7))): 0 for _ in range(4000)})
    recipe = write_recipe(
        tmp_path,
        glossary=[],
        corpora=[{"name": "copy", "source": "copy.txt", "target": "copy.txt"}],
        tagging={"style": "none"},
        model={"size": "tiny", "width": 64, "feed_forward": 128, "dropout": 0},
        training={"max_steps": 400, "batch_tokens": 300, "precision": "float32"},
    )
    (tmp_path / "copy.txt").write_text("\n".join(lines[100:]))
    job = prepared(recipe)
    train(job, Ranks())
    copies = raytm.Translator(job.model).translate(lines[:100])
    assert sum(copy.text == line for copy, line in zip(copies, lines, strict=False)) >= 95
