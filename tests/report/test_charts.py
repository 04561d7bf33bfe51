import pytest

from raytm.report.charts import plot


@pytest.mark.parametrize("points", [[(1, 2.0)], [(0, 9.0), (10**6, 0.001)], [(5, 3.0), (6, 3.0)]])
def test_a_curve_stays_inside_its_axes(points):
    chart = plot("loss", {"a": points})
    for x, y in chart.lines["a"]:
        assert chart.steps[0].place <= x <= chart.steps[-1].place
        assert chart.values[-1].place <= y <= chart.values[0].place
