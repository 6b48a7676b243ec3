"""Which print the list goes to when it is narrowed, added to, or loses one."""

from collections.abc import Sequence

from fingerclass_gui.session.entries import PLACE
from fingerclass_gui.ui.inspect.prints.panel import PrintPanel


def go_to(prints: PrintPanel, print_id: int) -> None:
    prints.refresh()
    prints.narrow_to(None, "")
    prints.choose(next((row for row in prints.model.rows if row.print_id == print_id), None))


def show_only(prints: PrintPanel, print_ids: Sequence[int], title: str) -> None:
    prints.refresh()
    prints.narrow_to(frozenset(print_ids), title)
    prints.choose(next(iter(prints.model.rows), None))


def remove_current(prints: PrintPanel) -> None:
    roster, row = prints.model.roster, prints.view.currentIndex().row()
    if roster and prints.current:
        roster.remove(prints.current)
        prints.refresh()
        rows = prints.model.rows
        prints.choose(rows[min(max(row, 0), len(rows) - 1)] if rows else None)


def replace_if_gone(prints: PrintPanel) -> bool:
    """If the chosen print is no more, go to another of its file. Returns whether it was so."""
    roster, current = prints.model.roster, prints.current
    if not roster or not current or current in roster.entries:
        return False
    kin = roster.entries[roster.entries.ranks // PLACE == current.place]
    prints.choose(next((entry for entry in kin if entry.print_id), None))
    return True
