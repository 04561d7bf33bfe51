"""Learning curves and histograms, as the coordinates of an SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 440, 12, 200
_MOST_POINTS, _BARS = 400, 50
Points = Sequence[tuple[float, float]]


class Tick(NamedTuple):
    place: float
    label: str


@dataclass(frozen=True)
class Chart:
    title: str
    steps: list[Tick]
    values: list[Tick]
    lines: dict[str, Points]


def _round_values(low: float, high: float, least_gap: float) -> list[float]:
    """About five round numbers, from below `low` to above `high`."""
    rough = max((high - low) / 4, least_gap)
    unit = 10 ** math.floor(math.log10(rough))
    gap = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    first = math.floor(low / gap)
    return [gap * n for n in range(first, max(first + 1, math.ceil(high / gap)) + 1)]


def plot(title: str, lines: Mapping[str, Points]) -> Chart:
    """`lines` has at least one point, each a step and a loss."""
    steps, values = zip(*(point for line in lines.values() for point in line), strict=True)
    across, up = _round_values(0, max(steps), 1), _round_values(min(values), max(values), 0.01)

    def x(step: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * step / across[-1], 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - up[0]) / (up[-1] - up[0]), 1)

    return Chart(
        title,
        [Tick(x(step), f"{step:,.0f}") for step in across],
        [Tick(y(value), f"{value:.4g}") for value in up],
        {
            name: [(x(a), y(b)) for a, b in line[:: -math.ceil(len(line) / _MOST_POINTS)]]
            for name, line in lines.items()
            if line
        },
    )


def histogram(title: str, scores: np.ndarray, threshold: float) -> Chart:
    """The bars that pass and fail, and the threshold. Outliers join the bars at the ends."""
    low, high = np.quantile(scores, [0.01, 0.999])
    is_count = bool((scores == scores.round()).all())
    low, high = (
        min(low, threshold) - is_count / 2,
        max(high, threshold + max(is_count, abs(threshold) / 10)),
    )
    across = _round_values(low, high, 1 if is_count else 0.01)
    width = (across[-1] - across[0]) / _BARS
    width = math.ceil(width) if is_count else width
    # No bar straddles the threshold, and a count stands in the middle of its bar.
    edge = math.floor(threshold) + 0.5 if is_count else threshold
    bars = np.ceil((scores.clip(across[0] + width / 100, across[-1]) - edge) / width)
    places, counts = np.unique(bars, return_counts=True)
    powers = range(math.ceil(math.log10(counts.max() + 1)) + 1)

    def x(score: float) -> float:
        share = (score - across[0]) / (across[-1] - across[0])
        return round(_LEFT + (_RIGHT - _LEFT) * float(np.clip(share, 0, 1)), 1)

    def y(count: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * math.log10(3 * count) / (powers[-1] + 0.5), 1)

    lines: dict[str, list[tuple[float, float]]] = {"passing": [], "failing": []}
    for place, count in zip(places, counts, strict=True):
        left, right = x(edge + (place - 1) * width), x(edge + place * width)
        corners = (left, _BOTTOM), (left, y(count)), (right, y(count)), (right, _BOTTOM)
        lines["failing" if place > 0 else "passing"] += corners
    return Chart(
        title,
        [Tick(x(score), f"{score:.4g}") for score in across],
        [Tick(y(10**power), f"{10**power:,}") for power in powers],
        lines | {"threshold": [(x(edge), _TOP), (x(edge), _BOTTOM)]},
    )
