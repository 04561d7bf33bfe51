import numpy as np
import pytest
import torch

from raytm.cluster.cluster import Resources
from raytm.core.errors import InputError
from raytm.training.batches import batch_by_tokens
from raytm.training.history import History, Validation
from raytm.training.launcher import Placement, place
from raytm.training.optimiser import orthogonalise
from raytm.training.schedule import learning_rate
from raytm.training.settings import TrainingSettings


def test_an_epoch_has_every_row_once_within_the_token_bound():
    lengths = np.random.default_rng(0).integers(1, 60, 1000)
    batches = batch_by_tokens(lengths, 200, (1, 0))
    assert sorted(np.concatenate(batches)) == list(range(1000))
    assert max(lengths[batch].sum() for batch in batches) <= 200
    assert not np.array_equal(batches[0], batch_by_tokens(lengths, 200, (1, 1))[0])


def test_the_linear_rate_warms_up_holds_and_ends_at_zero():
    rates = [
        learning_rate(TrainingSettings(), 256, s, s / 10_000) for s in (50, 100, 4000, 7000, 10_000)
    ]
    assert rates == pytest.approx([1.5e-3, 3e-3, 3e-3, 1.5e-3, 0])


def test_the_papers_schedules_follow_their_formulas():
    noam = TrainingSettings(optimizer="adam", schedule="noam", warmup_steps=8000)
    for step in 100, 8000, 50_000:
        expected = 2 * 512**-0.5 * min(step**-0.5, step * 8000**-1.5)
        assert learning_rate(noam, 512, step, 0) == pytest.approx(expected)
    fairseq = TrainingSettings(optimizer="adam", schedule="inverse_sqrt")
    assert learning_rate(fairseq, 512, 16_000, 0) == pytest.approx(2.5e-4)


def test_early_stopping_waits_for_patience_and_for_min_epochs():
    validations = [
        Validation(step=step, epoch=step, seconds=0, train_loss=0, valid_loss=loss)
        for step, loss in enumerate([3, 1, 2, 1.5], 1)
    ]
    history = History(validations=validations)
    assert history.best_steps(2) == [2, 4]
    assert history.has_stalled(TrainingSettings(patience=2))
    assert not history.has_stalled(TrainingSettings(patience=3))
    assert not history.has_stalled(TrainingSettings(patience=2, min_epochs=5))


@pytest.mark.parametrize("columns", [16, 64])
def test_muon_brings_singular_values_near_one(columns):
    torch.manual_seed(0)
    matrices = torch.randn(2, 16, columns) + 8 * torch.eye(16, columns)
    values = torch.linalg.svdvals(orthogonalise(matrices))
    assert 0.6 < values.min() <= values.max() < 1.25


@pytest.mark.parametrize("tall", [False, True])
def test_muon_in_bfloat16_stays_bounded_on_a_gradient_of_low_rank(tall):
    torch.manual_seed(0)
    left, right = (torch.linalg.qr(torch.randn(2, rows, 64)).Q for rows in (64, 256))
    matrices = left * torch.arange(1, 65.0) ** -2 @ right.mT
    result = orthogonalise((matrices.mT if tall else matrices).bfloat16())
    assert 1 < torch.linalg.svdvals(result.float()).max() < 1.25


def test_workers_share_the_cores_or_take_a_gpu_each():
    assert place(TrainingSettings(workers=2), Resources([9], 0)) == Placement(2, False, 4)
    assert place(TrainingSettings(), Resources([16, 16], 4)) == Placement(4, True, 0)


@pytest.mark.parametrize(
    ("keys", "message"), [({"workers": 3}, "has 2 CPUs"), ({"gpu": True}, "no GPU")]
)
def test_more_than_there_is_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        place(TrainingSettings(**keys), Resources([2], 0))
