"""Weights and phases. The loop runs here, on the released run's rows as two corpora."""

import json
import shutil
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from raytm.nn.ranks import Ranks
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe
from raytm.training.feed import Feed
from raytm.training.history import History
from raytm.training.loop import Reporter, train
from raytm.training.mixture import Mixture, Use
from raytm.training.settings import TrainingSettings

RELEASED = Path(__file__).parents[1] / "stored" / "4015f59"
CLEAN_ROWS = 20


def test_epochs_take_turns_at_a_corpus_with_a_fractional_weight():
    mixture = Mixture({"a": 3, "b": 100}, {"b": Use(share=0.3)}, seed=1)
    epochs = [mixture.rows(0, epoch) for epoch in range(10)]
    assert {len(rows) for rows in epochs} == {33}
    seen = Counter(np.concatenate(epochs).tolist())
    assert seen == dict.fromkeys(range(3), 10) | dict.fromkeys(range(3, 103), 3)


def test_a_phase_without_rows_gives_its_time_to_the_one_before():
    uses = {"a": Use(end=0.3), "empty": Use(1, 0.3, 0.6), "b": Use(start=0.6)}
    mixture = Mixture({"a": 2, "empty": 0, "b": 1}, uses, seed=1)
    rows = [mixture.rows(mixture.phase_at(at), 0).tolist() for at in (0, 0.5, 0.6, 1)]
    assert rows == [[0, 1], [0, 1], [2], [2]]


@pytest.fixture
def job(tmp_path):
    """The first rows are the corpus `clean`. The rest are used by halves, and only early."""
    folder = shutil.copytree(RELEASED, tmp_path / "released")
    plan = Plan(load_recipe(folder / "recipe.yaml", {}))
    (tmp_path / "glossary.json").write_bytes(plan.snapshot)
    manifest = json.loads((path := plan.preparation.data.manifest_path).read_text())
    main = manifest["corpora"]["main"]
    sizes = {"clean": CLEAN_ROWS, "noisy": main["rows"] - CLEAN_ROWS}
    manifest["corpora"] = {name: main | {"rows": rows} for name, rows in sizes.items()}
    path.write_text(json.dumps(manifest))

    def make(name, **keys):
        return replace(
            plan.job(),
            **{kind: tmp_path / name / kind for kind in ("checkpoints", "model", "logs")},
            vocabulary=path.with_name("vocabulary"),
            glossary=tmp_path / "glossary.json",
            settings=TrainingSettings(batch_tokens=60, precision="float32", **keys),
            uses={"noisy": Use(share=0.5, end=0.5)},
        )

    return make


@pytest.fixture
def noisy_steps(monkeypatch):
    """For each step, whether it had a row of the early corpus."""
    steps, passes = [], Feed.__getitem__

    def note(feed, update):
        steps.append(update.rows.max() >= CLEAN_ROWS)
        return passes(feed, update)

    monkeypatch.setattr(Feed, "__getitem__", note)
    return steps


@pytest.mark.parametrize(
    "bound", [{"max_steps": 12}, {"max_epochs": 1}, {"max_epochs": 2}, {"max_minutes": 0.2}]
)
def test_an_early_corpus_leaves_halfway_by_any_bound(job, noisy_steps, monkeypatch, bound):
    # Each step takes a second.
    monkeypatch.setattr(Ranks, "agree", lambda ranks, seconds: float(len(noisy_steps)))
    train(job := job("run", patience=99, **bound), Ranks())
    history = History.of(job.model)
    (change,) = history.phase_steps
    assert any(noisy_steps[:change])
    assert set(noisy_steps[change:]) == {False}
    if "max_epochs" in bound:
        assert history.validations[-1].epoch == bound["max_epochs"]
    else:
        assert (change, history.step) == (6, 12)


def test_a_run_that_stalls_early_goes_on_to_its_last_phase(job, noisy_steps):
    keys = {"learning_rate": 1e-30, "validate_every": 1, "patience": 2}
    train(job := job("run", **keys), Ranks())
    history = History.of(job.model)
    assert (history.phase_steps, history.step) == ([3], 5)
    assert noisy_steps[3:] == [False, False]


class StopAfter(Reporter):
    def __init__(self, step):
        self.step = step

    def after_step(self, history, progress):
        if history.step == self.step:
            raise InterruptedError


def test_a_run_resumes_exactly_before_at_and_after_a_change_of_phase(job):
    vary = {"upper_case": 0.3, "title_case": 0.3, "typos": 0.5}
    keys = {"max_steps": 12, "validate_every": 2, "patience": 99, "vary": vary}
    train(whole := job("whole", **keys), Ranks())
    resumed = job("resumed", **keys)
    for step in 5, 6, 9:
        with pytest.raises(InterruptedError):
            train(resumed, Ranks(), StopAfter(step))
    train(resumed, Ranks())
    plain = job("plain", **keys | {"vary": {}})
    train(plain, Ranks())
    losses = [
        [v.valid_loss for v in History.of(j.model).validations] for j in (whole, resumed, plain)
    ]
    assert losses[0] == losses[1] != losses[2]


@pytest.mark.parametrize("window_rows", [None, 8])
def test_every_rank_has_the_same_updates_of_the_phases_own_rows(job, window_rows):
    history = History(phase_steps=[0], window_rows=window_rows)
    job = replace(job("run"), uses={"clean": Use(end=0.5), "noisy": Use(share=0.5)})
    alone, second = (
        [update for update, _ in islice(Feed(job, ranks).resume(history), 20)]
        for ranks in (Ranks(), Ranks(1, 3))
    )
    assert [update.rows.tolist() for update in alone] == [update.rows.tolist() for update in second]
    rows = np.concatenate([update.rows for update in alone if update.epoch == 0])
    assert sorted(rows) == Feed(job, Ranks()).mixture.rows(1, 0).tolist()
    assert rows.min() >= CLEAN_ROWS
