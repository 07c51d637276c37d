"""The few items of a window that each item is worth comparing with, found through an inverted index."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.cores import side_by_side
from aggregator.grouping.documents import WINDOW
from aggregator.grouping.linkage import MOST_PAIRS
from aggregator.grouping.scoring.bags import Floats, Ints, cells_of, ranks, slices, spans

WINDOW_HOURS = WINDOW.total_seconds() / 3600
# An item reads so many postings, from its rarest keys up. The cost is thus linear in the window's size.
_BUDGET = 600
_PER_KEY = 150
_ROWS_AT_ONCE = 250


class Index:
    def __init__(self, vectors: csr_array, hours: Floats) -> None:
        """`hours` are the rows' times, in rising order."""
        self._vectors, self._postings = vectors, vectors.tocsc()
        self._counts = np.diff(self._postings.indptr)
        self._postings.eliminate_zeros()
        self._earliest = np.searchsorted(hours, hours - WINDOW_HOURS)
        self._after_latest = np.searchsorted(hours, hours + WINDOW_HOURS, "right")

    def near(self, rows: Ints, floor: float, most: int = MOST_PAIRS) -> list[Ints]:
        """Pairs of one of `rows` and an item whose product with it, over the keys read, reaches `floor`.

        They come in parts, for `distinct`.
        """
        return side_by_side(
            lambda part: _best(*self._near(rows[part], floor), most), slices(len(rows), _ROWS_AT_ONCE)
        )

    def _near(self, rows: Ints, floor: float) -> tuple[Ints, Ints, Floats]:
        own, postings = self._vectors[rows].tocoo(), self._postings
        useful = np.flatnonzero((own.data > 0) & (self._counts[own.col] > 1))
        useful = useful[np.lexsort((self._counts[own.col[useful]] / own.data[useful], own.row[useful]))]
        asker, columns, weights = own.row[useful], own.col[useful], own.data[useful]

        low, high = postings.indptr[columns], postings.indptr[columns + 1]
        place = self._first_from(rows[asker], low, high)
        low = self._first_from(self._earliest[rows[asker]], np.maximum(low, place - _PER_KEY // 2), place)
        high = self._first_from(
            self._after_latest[rows[asker]], place, np.minimum(high, place + _PER_KEY // 2)
        )
        spent = np.cumsum(high - low) - (high - low)
        counts = np.where(spent - spent[np.searchsorted(asker, asker)] < _BUDGET, high - low, 0)

        read = spans(low, counts)
        products = np.repeat(weights, counts) * postings.data[read]
        cells = (np.repeat(asker, counts), postings.indices[read])
        sums = csr_array((products, cells), shape=(len(rows), postings.shape[0])).tocoo()
        first, second = rows[sums.row], sums.col
        kept = (sums.data >= floor) & (first != second)
        return first[kept], second[kept], sums.data[kept]

    def _first_from(self, rows: Ints, low: Ints, high: Ints) -> Ints:
        """For each range of one key's postings, the first whose row is no lower than the one given."""
        for power in reversed(range(int((high - low).max(initial=0)).bit_length())):
            further = np.minimum(low + (1 << power), high)
            low = np.where(self._postings.indices.take(further - 1) < rows, further, low)
        return low


def near_in_meaning(vectors: Floats, hours: Floats, rows: Ints, floor: float) -> list[Ints]:
    """The same for dense unit vectors. Making a vector costs far more than comparing it with all others."""
    found = []
    for part in slices(len(rows), 100):
        cosines = vectors[rows[part]] @ vectors.T
        asker, second = np.nonzero(cosines >= floor)
        first = rows[part][asker]
        kept = (first != second) & (np.abs(hours[first] - hours[second]) <= WINDOW_HOURS)
        found.append(_best(first[kept], second[kept], cosines[asker, second][kept]))
    return found


def _best(first: Ints, second: Ints, values: Floats, most: int = MOST_PAIRS) -> Ints:
    kept = ranks(first, values) < most
    return cells_of(np.minimum(first, second)[kept], np.maximum(first, second)[kept])


def distinct(found: list[Ints]) -> tuple[Ints, Ints]:
    """Each pair once and in order, with the lower row first. Empties `found`."""
    cells = np.concatenate(found)
    found.clear()
    cells.sort()
    is_first = np.ones(len(cells), bool)
    is_first[1:] = cells[1:] != cells[:-1]
    cells = cells[is_first]
    second = cells.astype(np.int32)
    cells >>= 32
    return cells.astype(np.int32), second
