"""Signals from the other items around a pair: whether it stands out, and how fast its subject moves."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.cores import side_by_side
from aggregator.grouping.scoring.bags import (
    Floats,
    Ints,
    Signals,
    damped,
    largest,
    ranks,
    ratio,
    row_products,
    slices,
    totals,
)
from aggregator.grouping.scoring.candidates import cells_of
from aggregator.grouping.scoring.likeness import FAINT, Likeness
from aggregator.grouping.scoring.window import Window

_SLIGHT = 0.1
_CLOSE = 0.6
_PAIRS_AT_ONCE, _ROWS_AT_ONCE = 500_000, 2500
# Until a window shows its own pace, reports of one event are taken to be this many hours apart.
_USUAL_HOURS, _USUAL_PAIRS = 6, 5


class Context:
    """The pairs of `around` as a graph. Signals are given for the `chosen` ones."""

    def __init__(self, window: Window, around: Likeness, chosen: Ints) -> None:
        self._window, self._around, self._chosen = window, around, chosen
        self._first, self._second = around.first[chosen], around.second[chosen]
        self._ends = np.array((self._first, self._second))
        self._hours = np.concatenate(
            [
                (window.hours[around.second[at]] - window.hours[around.first[at]]).astype(np.float32)
                for at in slices(len(around.first), _PAIRS_AT_ONCE)
            ]
        )
        self._same_outlet = window.same_outlet(around.first, around.second)
        self._strength = self._trusted(around.strength())

    def signals(self) -> Signals:
        around = self._around
        timely = self._trusted(np.clip((around.total() - FAINT) * 2, 0, 1) ** 1.5) / (1 + self._hours / 24)
        signals = {
            **self._neighbourhood(self._strength, ""),
            **self._neighbourhood(timely, "_in_time"),
            **self._rivals(self._trusted(around.total(), 0.7), ""),
            **self._pace(),
            "same_source": self._same_outlet[self._chosen],
            "told_elsewhere": self._totals(self._strength * ~self._same_outlet).min(axis=0) > _CLOSE,
            "fewer_neighbours": damped(self._totals(self._strength).min(axis=0)),
            "outlets_own_coverage": damped(self._totals(self._strength * self._same_outlet).max(axis=0)),
        }
        if self._window.meanings is not None:
            signals |= self._neighbourhood(around.strength_of_meaning(), "_in_meaning")
            signals |= self._rivals(around.excess_of_meaning(), "_in_meaning")
        return signals

    def particularity(self) -> Floats:
        """Low for a word that an item's neighbours all have: it names their subject, not this event.

        It has a place for each of the window's words, filled in for those of the chosen pairs' items.
        """
        words, rows = self._window.words, np.unique(self._ends)
        graph = self._as_graph(self._strength, np.flatnonzero(self._strength > _SLIGHT))
        has = words.matrix(np.ones(len(words.rows), np.float32))
        particularity = np.ones(len(words.rows), np.float32)

        def fill(at: slice) -> None:
            neighbours, own = graph[rows[at]], has[rows[at]]
            among_neighbours = ((neighbours @ has).multiply(own) + own).sorted_indices().data - 1
            of_all = np.repeat(neighbours.sum(axis=1) + 2, np.diff(own.indptr))
            particularity[words.entries_of(rows[at])] -= among_neighbours / of_all

        side_by_side(fill, slices(len(rows), 1000))
        return particularity

    def _trusted(self, values: Floats, of_one_outlet: float = 0.5) -> Floats:
        """An outlet's own items resemble each other more readily. Changes `values`."""
        values[self._same_outlet] *= of_one_outlet
        return values

    def _as_graph(self, strength: Floats, kept: Ints | slice = slice(None)) -> csr_array:
        cells = (self._around.first[kept], self._around.second[kept])
        one_way = csr_array((strength[kept], cells), shape=(self._window.size,) * 2, dtype=np.float32)
        return one_way + one_way.T

    def _totals(self, values: Floats) -> Floats:
        """Two rows: for each end of a chosen pair, the sum over all that item's pairs."""
        ends = (self._around.first, self._around.second)
        by_row: Floats = np.add(*(totals(end, values, self._window.size) for end in ends))
        return np.take(by_row.astype(np.float32), self._ends)

    def _neighbourhood(self, strength: Floats, suffix: str) -> Signals:
        """The cosine of the two items' lists of neighbours, each list counting its own item.

        It is split into the part due to each other and the part due to neighbours in common.
        """
        scale = np.sqrt(self._totals(strength**2) + 1).prod(axis=0)
        in_common = row_products(self._as_graph(strength), self._first, self._second)
        return {
            f"relative_likeness{suffix}": 2 * strength[self._chosen] / scale,
            f"common_neighbours{suffix}": in_common / scale,
            f"crowded_subject{suffix}": damped(self._totals(strength).max(axis=0)),
        }

    def _rivals(self, likeness: Floats, suffix: str) -> Signals:
        """How a pair compares with its items' other matches. An outlet seldom reports one event twice."""
        window, ends = self._window, (self._around.first, self._around.second)
        places = np.full(len(likeness), -1, np.int32)
        places[self._chosen] = np.arange(len(self._chosen))
        best, best_in_source, better = np.zeros((3, 2, len(self._chosen)), np.float32)

        def compare(rows: slice) -> None:
            by_side = [np.flatnonzero((end >= rows.start) & (end < rows.stop)) for end in ends]
            pairs, sides = np.concatenate(by_side), np.repeat((0, 1), list(map(len, by_side)))
            items = np.append(ends[0][by_side[0]], ends[1][by_side[1]])
            others = np.append(ends[1][by_side[0]], ends[0][by_side[1]])
            values, is_chosen = likeness[pairs], places[pairs] >= 0
            in_source = np.unique(cells_of(items, window.sources[others]), return_inverse=True)[1]
            at = sides[is_chosen], places[pairs[is_chosen]]
            best[at] = largest(items, values, window.size)[items[is_chosen]]
            best_in_source[at] = largest(in_source, values, len(items))[in_source[is_chosen]]
            better[at] = ranks(items, values)[is_chosen]

        side_by_side(compare, slices(window.size, _ROWS_AT_ONCE))
        own = likeness[self._chosen]
        return {
            f"best_match{suffix}": best.max(axis=0),
            f"near_best_for_both{suffix}": ratio(own, best.max(axis=0)),
            f"near_best_for_one{suffix}": ratio(own, best.min(axis=0)),
            f"near_best_in_source{suffix}": ratio(own, best_in_source.max(axis=0)),
            f"better_matches{suffix}": damped(better.min(axis=0)),
        }

    def _pace(self) -> Signals:
        window, strength = self._window, self._strength
        hours = self._hours[self._chosen]
        lags = damped(self._hours[strength > _CLOSE], np.inf)
        pace = (lags.sum() + _USUAL_PAIRS * np.log1p(_USUAL_HOURS) / 3) / (len(lags) + _USUAL_PAIRS)
        # The pair's own gap is left out, or it would excuse itself.
        spent = self._totals(strength * self._hours).sum(axis=0) - 2 * strength[self._chosen] * hours
        among = self._totals(strength).sum(axis=0) - 2 * strength[self._chosen]
        by_feed = np.sort(window.sources << 32 | np.arange(window.size))
        places = np.searchsorted(by_feed, window.sources[self._second] << 32 | self._ends)
        return {
            # After the first day or so, each further one says less.
            "days_apart": np.minimum(hours / 24, 1.25) + 0.3 * np.maximum(hours / 24 - 1.25, 0),
            "hours_apart": damped(hours, np.inf),
            "hours_at_feeds_pace": np.maximum(damped(hours, np.inf) - pace, 0),
            "hours_at_subjects_pace": damped(hours * (among + 1) / (np.maximum(spent, 0) + _USUAL_HOURS)),
            "feeds_items_between": damped((places[1] - places[0]) / 5),
            "earlier_coverage": damped(totals(self._around.second, strength, window.size)[self._first]),
        }
