"""Which prints are listed, and in what order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fingerclass_gui.session.table import Table

ORDERS: dict[str, Callable[[Table], NDArray[Any]] | None] = {
    "As opened": None,
    "By name": Table.by_name,
    "By class": Table.by_class,
    "Least sure first": Table.by_confidence,
}


@dataclass(frozen=True)
class Arrangement:
    """`words` are casefolded, and `only` holds print ids."""

    words: tuple[str, ...] = ()
    review_only: bool = False
    order: str = "As opened"
    only: frozenset[int] | None = None

    def of(self, table: Table) -> NDArray[np.intp]:
        """The table's rows to list."""
        admitted = table.where(lambda likeness: likeness.needs_review or not self.review_only)
        if self.only is not None:
            admitted &= np.isin(table.rows.keys, list(self.only))
        for word in self.words:
            admitted &= table.having(word)
        rows = np.flatnonzero(admitted)
        if key := ORDERS[self.order]:
            rows = rows[np.argsort(key(table)[rows], kind="stable")]
        # The order in which files were added can give a class away, so hidden prints go last.
        hidden = table.where(lambda likeness: likeness.hidden)[rows]
        return np.concatenate([rows[~hidden], rows[hidden]])
