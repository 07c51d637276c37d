"""The few items of a window that each item is worth comparing with, found through an inverted index."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.cores import side_by_side
from aggregator.grouping.documents import WINDOW
from aggregator.grouping.linkage import MOST_PAIRS
from aggregator.grouping.scoring.bags import Bags, Floats, Ints, ranks, slices, sorted_with_order, spans

WINDOW_HOURS = WINDOW.total_seconds() / 3600
# An item reads so many postings, from its rarest keys up. The cost is thus linear in the window's size.
_BUDGET = 600
_PER_KEY = 150
_ROWS_AT_ONCE = 250


class Index:
    def __init__(self, bags: Bags, weights: Floats, hours: Floats) -> None:
        """`hours` are the rows' times, in rising order."""
        self._bags, self._weights = bags, weights
        useful = np.flatnonzero((weights > 0) & (bags.counts > 1)[bags.columns]).astype(np.int32)
        postings = useful[sorted_with_order(bags.columns[useful])[1]]
        self._cells = cells_of(bags.columns[postings], bags.rows[postings])
        self._posted_rows, self._posted_weights = bags.rows[postings], weights[postings]
        self._places = np.full(len(weights), -1, np.int32)
        self._places[postings] = np.arange(len(postings))
        self._earliest = np.searchsorted(hours, hours - WINDOW_HOURS)
        self._after_latest = np.searchsorted(hours, hours + WINDOW_HOURS, "right")

    def near(self, rows: Ints, floor: float, most: int = MOST_PAIRS) -> tuple[Ints, Ints]:
        """Pairs of one of `rows` and an item whose product with it, over the keys read, reaches `floor`."""
        found = side_by_side(
            lambda part: _best(*self._near(rows[part], floor), most), slices(len(rows), _ROWS_AT_ONCE)
        )
        first, second = map(np.concatenate, zip(*found, strict=True))
        return first, second

    def _near(self, rows: Ints, floor: float) -> tuple[Ints, Ints, Floats]:
        bags = self._bags
        entries = bags.entries_of(rows)
        asker = np.repeat(np.arange(len(rows)), bags.starts[rows + 1] - bags.starts[rows])
        posted = self._places[entries] >= 0
        entries, asker = entries[posted], asker[posted]
        order = np.lexsort((bags.counts[bags.columns[entries]] / self._weights[entries], asker))
        entries = entries[order]

        column, place = bags.columns[entries].astype(np.int64) << 32, self._places[entries]
        low = np.searchsorted(self._cells, column | self._earliest[rows[asker]])
        high = np.searchsorted(self._cells, column | self._after_latest[rows[asker]])
        low, high = np.maximum(low, place - _PER_KEY // 2), np.minimum(high, place + _PER_KEY // 2)
        spent = np.cumsum(high - low) - (high - low)
        counts = np.where(spent - spent[np.searchsorted(asker, asker)] < _BUDGET, high - low, 0)

        read = spans(low, counts)
        products = np.repeat(self._weights[entries], counts) * self._posted_weights[read]
        cells = (np.repeat(asker, counts), self._posted_rows[read])
        sums = csr_array((products, cells), shape=(len(rows), bags.size)).tocoo()
        first, second = rows[sums.row], sums.col
        kept = (sums.data >= floor) & (first != second)
        return first[kept], second[kept], sums.data[kept]


def near_in_meaning(vectors: Floats, hours: Floats, rows: Ints, floor: float) -> tuple[Ints, Ints]:
    """The same for dense unit vectors. Making a vector costs far more than comparing it with all others."""
    found = []
    for part in slices(len(rows), 100):
        cosines = vectors[rows[part]] @ vectors.T
        asker, second = np.nonzero(cosines >= floor)
        first = rows[part][asker]
        kept = (first != second) & (np.abs(hours[first] - hours[second]) <= WINDOW_HOURS)
        found.append(_best(first[kept], second[kept], cosines[asker, second][kept]))
    first, second = map(np.concatenate, zip(*found, strict=True))
    return first, second


def _best(first: Ints, second: Ints, values: Floats, most: int = MOST_PAIRS) -> tuple[Ints, Ints]:
    kept = ranks(first, values) < most
    return first[kept].astype(np.int32), second[kept].astype(np.int32)


def cells_of(first: Ints, second: Ints) -> Ints:
    """A number for each pair."""
    cells = first.astype(np.int64)
    cells <<= 32
    cells |= second
    return cells


def distinct(*found: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """Each pair once, with the lower row first."""
    cells = np.concatenate([cells_of(np.minimum(*ends), np.maximum(*ends)) for ends in found])
    cells.sort()
    is_first = np.ones(len(cells), bool)
    is_first[1:] = cells[1:] != cells[:-1]
    cells = cells[is_first]
    second = cells.astype(np.int32)
    cells >>= 32
    return cells.astype(np.int32), second
