"""Signals from the other items around a pair: whether it stands out, and how fast its subject moves."""

import numpy as np
from scipy.sparse import csr_array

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
)
from aggregator.grouping.scoring.likeness import FAINT, Likeness
from aggregator.grouping.scoring.window import Window

_SLIGHT = 0.1
_CLOSE = 0.6
# Until a window shows its own pace, reports of one event are taken to be this many hours apart.
_USUAL_HOURS, _USUAL_PAIRS = 6, 5


class Context:
    """The pairs of `around` as a graph. Signals are given for the `chosen` ones."""

    def __init__(self, window: Window, around: Likeness, chosen: Ints) -> None:
        self._window, self._around, self._chosen = window, around, chosen
        self._first, self._second = around.first[chosen], around.second[chosen]
        self._ends = np.array((self._first, self._second))
        self._hours = window.hours[around.second] - window.hours[around.first]
        self._same_outlet = window.same_outlet(around.first, around.second)
        # An outlet's own items resemble each other more readily.
        self._trust = np.where(self._same_outlet, 0.5, 1)
        self._strength = around.strength() * self._trust
        self._graph = self._as_graph(self._strength)

    def signals(self) -> Signals:
        around, total = self._around, self._around.total()
        timely = np.clip((total - FAINT) * 2, 0, 1) ** 1.5 * self._trust / (1 + self._hours / 24)
        signals = {
            **self._neighbourhood(self._graph, self._strength, ""),
            **self._neighbourhood(self._as_graph(timely), timely, "_in_time"),
            **self._rivals(total * np.where(self._same_outlet, 0.7, 1), ""),
            **self._pace(),
            "same_source": self._same_outlet[self._chosen],
            "told_elsewhere": self._totals(self._strength * ~self._same_outlet).min(axis=0) > _CLOSE,
            "fewer_neighbours": damped(self._totals(self._strength).min(axis=0)),
            "outlets_own_coverage": damped(self._totals(self._strength * self._same_outlet).max(axis=0)),
        }
        if self._window.meanings is not None:
            strength = around.strength_of_meaning()
            signals |= self._neighbourhood(self._as_graph(strength), strength, "_in_meaning")
            signals |= self._rivals(around.excess_of_meaning(), "_in_meaning")
        return signals

    def particularity(self) -> Floats:
        """Low for a word that an item's neighbours all have: it names their subject, not this event.

        It is given for the words of the chosen pairs' items.
        """
        words, rows = self._window.words, np.unique(self._ends)
        graph = self._graph.multiply(self._graph > _SLIGHT)[rows]
        has = words.matrix(np.ones(len(words.rows), np.float32))
        own = has[rows]
        among_neighbours = np.concatenate(
            [
                ((graph[part] @ has).multiply(own[part]) + own[part]).sorted_indices().data - 1
                for part in slices(len(rows), 1000)
            ]
        )
        particularity: Floats = 1 - among_neighbours / np.repeat(graph.sum(axis=1) + 2, np.diff(own.indptr))
        return particularity

    def _as_graph(self, strength: Floats) -> csr_array:
        cells = (self._around.first, self._around.second)
        one_way = csr_array((strength.astype(np.float32), cells), shape=(self._window.size,) * 2)
        return one_way + one_way.T

    def _totals(self, values: Floats) -> Floats:
        """Two rows: for each end of a chosen pair, the sum over all that item's pairs."""
        ends = (self._around.first, self._around.second)
        totals: Floats = np.add(*(np.bincount(end, values, self._window.size) for end in ends))[self._ends]
        return totals

    def _neighbourhood(self, graph: csr_array, strength: Floats, suffix: str) -> Signals:
        """The cosine of the two items' lists of neighbours, each list counting its own item.

        It is split into the part due to each other and the part due to neighbours in common.
        """
        scale = np.sqrt(self._totals(strength**2) + 1).prod(axis=0)
        return {
            f"relative_likeness{suffix}": 2 * strength[self._chosen] / scale,
            f"common_neighbours{suffix}": row_products(graph, self._first, self._second) / scale,
            f"crowded_subject{suffix}": damped(self._totals(strength).max(axis=0)),
        }

    def _rivals(self, likeness: Floats, suffix: str) -> Signals:
        """How a pair compares with its items' other matches. An outlet seldom reports one event twice."""
        first, second = self._around.first, self._around.second
        items, others, both_ways = np.append(first, second), np.append(second, first), np.tile(likeness, 2)
        sides = np.array((self._chosen, self._chosen + len(first)))
        best = largest(items, both_ways, self._window.size)[self._ends]
        in_source = np.unique(items << 32 | self._window.sources[others], return_inverse=True)[1]
        best_in_source = largest(in_source, both_ways, len(items))[in_source[sides]]
        own = likeness[self._chosen]
        return {
            f"best_match{suffix}": best.max(axis=0),
            f"near_best_for_both{suffix}": ratio(own, best.max(axis=0)),
            f"near_best_for_one{suffix}": ratio(own, best.min(axis=0)),
            f"near_best_in_source{suffix}": ratio(own, best_in_source.max(axis=0)),
            f"better_matches{suffix}": damped(ranks(items, both_ways)[sides].min(axis=0)),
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
            "earlier_coverage": damped(np.bincount(self._around.second, strength, window.size)[self._first]),
        }
