import numpy as np
import pytest

from raytm.report.charts import histogram, plot


@pytest.mark.parametrize("points", [[(1, 2.0)], [(0, 9.0), (10**6, 0.001)], [(5, 3.0), (6, 3.0)]])
def test_a_curve_stays_inside_its_axes(points):
    chart = plot("loss", {"a": points})
    for x, y in chart.lines["a"]:
        assert chart.steps[0].place <= x <= chart.steps[-1].place
        assert chart.values[-1].place <= y <= chart.values[0].place


def test_a_histogram_parts_its_bars_at_the_threshold():
    for scores, threshold in ([0, 0, 0, 1, 3], 0), ([-8.5, -0.01, 0.25, 0.26, 40.2], 0.25):
        lines = histogram("score", np.array(scores, float), threshold).lines
        (edge, _), _ = lines["threshold"]
        assert max(x for x, _ in lines["passing"]) == edge == min(x for x, _ in lines["failing"])
