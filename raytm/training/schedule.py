"""The learning rate at each step."""

from raytm.training.settings import TrainingSettings

_DECAYING = 0.6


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
        warmed = max(step / 100, progress * 10) if warmup is None else step / max(warmup, 1)
        return peak * min(1.0, warmed, max(0.0, 1 - progress) / _DECAYING)
    warmup = 4000 if warmup is None else max(warmup, 1)
    if settings.schedule == "noam":
        peak *= (width * warmup) ** -0.5
    return peak * min(step / warmup, (warmup / step) ** 0.5)
