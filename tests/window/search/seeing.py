"""What a user sees and does in the Search workspace."""

from PySide6.QtCore import QLineF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from tests.window.user import LEFT

OK, YES, CANCEL = (QMessageBox.StandardButton[name] for name in ("Ok", "Yes", "Cancel"))


def rows(view):
    model = view.model()
    return [model.data(model.index(row)) for row in range(model.rowCount())]


def listed(user):
    return rows(user.window.search.query.listing.rows)


def ranked(user):
    return [row.split(" · ")[1] for row in rows(user.window.search.query.results.rows)]


def click_row(user, view, row, modifier=Qt.KeyboardModifier.NoModifier):
    place = view.visualRect(view.model().index(row)).center()
    QTest.mouseClick(view.viewport(), LEFT, modifier, place)
    user.wait()


def sides(user):
    comparison = user.window.search.query.comparison
    return comparison.probe, comparison.candidate


def gaps(user):
    """For each pair that is in view, how far apart its minutiae are drawn in their two views."""
    probe, other = sides(user)
    places = ([side.on_screen(side.minutiae[at]) for at in side.paired] for side in (probe, other))
    pairs = zip(*places, strict=True)
    return sorted(QLineF(a, b).length() for a, b in pairs if probe.rect().contains(a.toPoint()))
