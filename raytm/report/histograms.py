"""Each filter's scores on a sample of a corpus, with the pairs nearest to its threshold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from raytm.corpus.filters.catalogue import FILTERS
from raytm.corpus.filters.scoring import fails
from raytm.report.charts import Chart, histogram

_EXAMPLES = 2
_UNITS = {each.name: each.unit for each in FILTERS} | {
    "too_long": "words",
    "ratio": "times as long",
}


@dataclass(frozen=True)
class ScorePlot:
    chart: Chart
    unit: str
    threshold: float
    failed: int
    examples: dict[str, list[dict[str, Any]]]
    """The pairs just over the threshold, and those just under it."""


def plot_scores(sample: pl.DataFrame, thresholds: Mapping[str, float]) -> list[ScorePlot]:
    """A plot for each filter whose scores are not all the same."""
    plots = []
    for name, threshold in thresholds.items():
        score = pl.col("scores").struct.field(name)
        rows = sample.select("line", "source", "target", score=score, fails=fails(name, threshold))
        rows = rows.filter(pl.col("score").is_finite()).sort("score", maintain_order=True)
        if name != "empty" and rows["score"].n_unique() > 1:
            over, under = (rows.filter(fails=each) for each in (True, False))
            nearest = {"fails": over.head(_EXAMPLES), "passes": under.tail(_EXAMPLES).reverse()}
            chart = histogram(name, rows["score"].to_numpy().astype(np.float64), threshold)
            examples = {side: each.to_dicts() for side, each in nearest.items()}
            plots.append(
                ScorePlot(chart, _UNITS.get(name, "score"), threshold, len(over), examples)
            )
    return plots
