"""The learning rate of update `step`, counted from 1."""

_DECAYING = 0.6


def linear_rate(peak: float, step: int, progress: float, warmup: int | None = None) -> float:
    """It holds its peak, and falls to zero with the last of the run's `progress`."""
    warmed = max(step / 100, progress * 10) if warmup is None else step / max(warmup, 1)
    return peak * min(1.0, warmed, max(0.0, 1 - progress) / _DECAYING)


def inverse_sqrt_rate(peak: float, step: int, warmup: int) -> float:
    return peak * min(step / warmup, (warmup / step) ** 0.5)
