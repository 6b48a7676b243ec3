"""A chart's points lie where its ticks say."""

import pytest

from fingerclass_gui.report.charts import cmc_chart, det_chart
from fingerclass_gui.report.export import export
from fingerclass_gui.report.search import SearchReport
from tests.evaluation.test_search import outcome_of
from tests.support.pdfs import text_of


def test_a_det_curve_is_marked_at_the_rates_of_the_threshold():
    searches = [(0, [30, 30, 20, 1, 1, 1])] + [(0, [30, 30, 1, 1, 1, 1])] * 24
    chart = det_chart([outcome_of(searches)])  # 1 false match in 100, and no false non-match
    ((x, y),) = chart.curves[0].marked
    assert (x, y) == pytest.approx((round(x), round(y)))
    assert (chart.x.ticks[round(x)], chart.y.ticks[round(y)]) == ("1%", "0%")
    assert list(chart.x.ticks.values()) == ["0%", "1%", "10%", "100%"]


def test_a_cmc_curve_lies_within_its_axes():
    chart = cmc_chart([outcome_of([(0, [5, 1, 5, 0, 0, 0])])])
    assert chart.curves[0].points.tolist() == [[1, 0], [2, 1], [3, 1]]
    assert (max(chart.x.ticks), min(chart.y.ticks), max(chart.y.ticks)) == (3, 0, 1)


def test_an_experiment_with_no_curve_is_still_drawn(tmp_path):
    no_mate = outcome_of([(7, [0, 0, 0, 0, 0, 0])])
    export(SearchReport((no_mate,), 10, "prints", "", 6, 3, 1, ""), tmp_path / "a.pdf")
    assert "False non-match rate" in text_of(tmp_path / "a.pdf")
