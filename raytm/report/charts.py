"""Learning curves, as the coordinates of an SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 440, 12, 200
_MOST_POINTS = 400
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
