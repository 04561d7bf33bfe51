"""The learning rate at each step."""

from raytm.nn.schedule import inverse_sqrt_rate, linear_rate
from raytm.training.settings import TrainingSettings


def learning_rate(settings: TrainingSettings, width: int, step: int, progress: float) -> float:
    """The rate of update `step`, counted from 1, once `progress` of the run has passed."""
    if settings.learning_rate:
        peak = settings.learning_rate
    elif settings.schedule == "noam":
        peak = 2.0
    else:
        peak = 3e-3 * (256 / width) ** 0.5 if settings.optimizer == "muon" else 5e-4
    warmup = settings.warmup_steps
    if settings.schedule == "linear":
        return linear_rate(peak, step, progress, warmup)
    warmup = 4000 if warmup is None else max(warmup, 1)
    if settings.schedule == "noam":
        peak *= (width * warmup) ** -0.5
    return inverse_sqrt_rate(peak, step, warmup)
