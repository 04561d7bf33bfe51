import pytest

from raytm.training.schedule import learning_rate
from raytm.training.settings import TrainingSettings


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
