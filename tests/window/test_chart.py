"""A chart in the window follows the theme, and has a name for screen readers."""

from PySide6.QtGui import QColor

from fingerclass_gui.report.charts import cmc_chart, det_chart
from fingerclass_gui.ui import theme
from fingerclass_gui.ui.chart import ChartView
from tests.evaluation.test_search import outcome_of


def has_colour(view, colour):
    image, wanted = view.grab().toImage(), QColor(colour).rgb()
    column = image.width() * 3 // 4  # right of the legend
    return any(image.pixel(column, y) == wanted for y in range(image.height()))


def test_a_curve_changes_colour_with_the_theme(qtbot, qapp):
    qtbot.addWidget(view := ChartView())
    view.resize(500, 300)
    view.show_chart(cmc_chart([outcome_of([(0, [5, 1, 5, 0, 0, 0])])]))
    view.show()
    assert view.accessibleName() == "Probes whose finger is found against Rank"
    assert view.accessibleDescription() == "Primary"
    for colours in (theme.DARK, theme.LIGHT):
        theme.apply(qapp, colours)
        qtbot.waitUntil(lambda colours=colours: has_colour(view, colours.accent))
    view.show_chart(det_chart([outcome_of([(7, [0, 0, 0, 0, 0, 0])])]))  # no mate, so no curve
    assert not has_colour(view, theme.LIGHT.accent)
