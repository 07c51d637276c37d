"""Signals from the other items around a pair: whether it stands out, and how fast its subject moves."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aggregator.cores import side_by_side
from aggregator.grouping.scoring.bags import (
    Floats,
    Ints,
    Signals,
    cells_of,
    damped,
    largest,
    ranks,
    ratio,
    row_products,
    slices,
    totals,
)
from aggregator.grouping.scoring.likeness import FAINT, Likeness
from aggregator.grouping.scoring.window import Window

_SLIGHT = 0.1
_CLOSE = 0.6
_PAIRS_AT_ONCE, _ROWS_AT_ONCE = 100_000, 1000
_MOST_RIVALS = 255  # more count no more
# Until a window shows its own pace, reports of one event are taken to be this many hours apart.
_USUAL_HOURS, _USUAL_PAIRS = 6, 5

_Measure = Callable[[Likeness], Floats]


class Context:
    """The pairs of `around` as a graph. Signals are given for the `chosen` ones.

    A window can have millions of pairs, so what follows from a pair alone is worked out again when needed.
    """

    def __init__(self, window: Window, around: Likeness, chosen: Ints) -> None:
        self._window = window
        ties = self._ties = _Ties(window)
        self.particularity = _particularity(window, around, chosen, ties.strength)
        self._neighbourhoods = {
            "": _Neighbourhoods(window, around, chosen, ties.strength),
            "_in_time": _Neighbourhoods(window, around, chosen, ties.timely_strength),
        }
        self._rivals = {"": _Rivals(window, around, chosen, ties.likeness)}
        if window.meanings is not None:
            in_meaning = _Neighbourhoods(window, around, chosen, Likeness.strength_of_meaning)
            self._neighbourhoods["_in_meaning"] = in_meaning
            self._rivals["_in_meaning"] = _Rivals(window, around, chosen, Likeness.excess_of_meaning)

        strength, hours = _of_all(around, ties.strength), _of_all(around, ties.hours)
        same_outlet = _of_all(around, lambda pairs: window.same_outlet(pairs.first, pairs.second))
        self._in_outlet, self._elsewhere, self._hours_spent = (
            _by_row(window, around, strength * factor) for factor in (same_outlet, ~same_outlet, hours)
        )
        self._earlier = totals(around.second, strength, window.size)
        lags = damped(hours[strength > _CLOSE], np.inf)
        self._pace = (lags.sum() + _USUAL_PAIRS * np.log1p(_USUAL_HOURS) / 3) / (len(lags) + _USUAL_PAIRS)
        self._by_feed = np.sort(cells_of(window.sources, np.arange(window.size)))

    def signals(self, pairs: Likeness, at: slice) -> Signals:
        """`pairs` are that part of the chosen ones."""
        ends, neighbours = pairs.ends(), self._neighbourhoods[""].totals
        signals = {
            **self._timing(pairs),
            "same_source": self._window.same_outlet(*ends),
            "told_elsewhere": self._elsewhere[ends].min(axis=0) > _CLOSE,
            "fewer_neighbours": damped(neighbours[ends].min(axis=0)),
            "outlets_own_coverage": damped(self._in_outlet[ends].max(axis=0)),
        }
        for families in (self._neighbourhoods, self._rivals):
            for suffix, family in families.items():
                signals |= {name + suffix: values for name, values in family.signals(pairs, at).items()}
        return signals

    def _timing(self, pairs: Likeness) -> Signals:
        ends, hours, strength = pairs.ends(), self._ties.hours(pairs), self._ties.strength(pairs)
        # The pair's own gap is left out, or it would excuse itself.
        spent = self._hours_spent[ends].sum(axis=0) - 2 * strength * hours
        among = self._neighbourhoods[""].totals[ends].sum(axis=0) - 2 * strength
        feeds = self._window.sources[pairs.second]
        start, end = (np.searchsorted(self._by_feed, cells_of(feeds, rows)) for rows in ends)
        return {
            # After the first day or so, each further one says less.
            "days_apart": np.minimum(hours / 24, 1.25) + 0.3 * np.maximum(hours / 24 - 1.25, 0),
            "hours_apart": damped(hours, np.inf),
            "hours_at_feeds_pace": np.maximum(damped(hours, np.inf) - self._pace, 0),
            "hours_at_subjects_pace": damped(hours * (among + 1) / (np.maximum(spent, 0) + _USUAL_HOURS)),
            "feeds_items_between": damped((end - start) / 5),
            "earlier_coverage": damped(self._earlier[pairs.first]),
        }


class _Ties:
    """Measures of how close the two items of a pair are."""

    def __init__(self, window: Window) -> None:
        self._window = window

    def hours(self, pairs: Likeness) -> Floats:
        hours: Floats = self._window.hours[pairs.second] - self._window.hours[pairs.first]
        return hours.astype(np.float32)

    def likeness(self, pairs: Likeness) -> Floats:
        return self._trusted(pairs, pairs.total(), 0.7)

    def strength(self, pairs: Likeness) -> Floats:
        return self._trusted(pairs, pairs.strength())

    def timely_strength(self, pairs: Likeness) -> Floats:
        strength = self._trusted(pairs, np.clip((pairs.total() - FAINT) * 2, 0, 1) ** 1.5)
        return strength / (1 + self.hours(pairs) / 24)

    def _trusted(self, pairs: Likeness, values: Floats, of_one_outlet: float = 0.5) -> Floats:
        """An outlet's own items resemble each other more readily. Changes `values`."""
        values[self._window.same_outlet(pairs.first, pairs.second)] *= of_one_outlet
        return values


class _Neighbourhoods:
    """The cosine of two items' lists of neighbours, each list counting its own item.

    It is split into the part due to each other and the part due to neighbours in common.
    """

    def __init__(self, window: Window, around: Likeness, chosen: Ints, measure: _Measure) -> None:
        self._measure, strength = measure, _of_all(around, measure)
        self.totals = _by_row(window, around, strength)
        self._lengths = np.sqrt(_by_row(window, around, strength**2) + 1)
        graph = _as_graph(window, around, strength)
        self._in_common = row_products(graph, around.first[chosen], around.second[chosen])

    def signals(self, pairs: Likeness, at: slice) -> Signals:
        scale = self._lengths[pairs.ends()].prod(axis=0)
        return {
            "relative_likeness": 2 * self._measure(pairs) / scale,
            "common_neighbours": self._in_common[at] / scale,
            "crowded_subject": damped(self.totals[pairs.ends()].max(axis=0)),
        }


class _Rivals:
    """How a pair compares with its items' other matches. An outlet seldom reports one event twice."""

    def __init__(self, window: Window, around: Likeness, chosen: Ints, measure: _Measure) -> None:
        self._measure, likeness, ends = measure, _of_all(around, measure), (around.first, around.second)
        self._best = np.maximum(*(largest(end, likeness, window.size) for end in ends))
        best_in_source, better = (np.zeros((2, len(likeness)), kind) for kind in (np.float32, np.uint8))

        def compare(rows: slice) -> None:
            by_side = [np.flatnonzero((end >= rows.start) & (end < rows.stop)) for end in ends]
            pairs, sides = np.concatenate(by_side), np.repeat((0, 1), list(map(len, by_side)))
            items = np.append(ends[0][by_side[0]], ends[1][by_side[1]])
            others = np.append(ends[1][by_side[0]], ends[0][by_side[1]])
            in_source = np.unique(cells_of(items, window.sources[others]), return_inverse=True)[1]
            best_in_source[sides, pairs] = largest(in_source, likeness[pairs], len(items))[in_source]
            better[sides, pairs] = np.minimum(ranks(items, likeness[pairs]), _MOST_RIVALS)

        side_by_side(compare, slices(window.size, _ROWS_AT_ONCE))
        self._best_in_source, self._better = best_in_source.max(axis=0)[chosen], better.min(axis=0)[chosen]

    def signals(self, pairs: Likeness, at: slice) -> Signals:
        own, best = self._measure(pairs), self._best[pairs.ends()]
        return {
            "best_match": best.max(axis=0),
            "near_best_for_both": ratio(own, best.max(axis=0)),
            "near_best_for_one": ratio(own, best.min(axis=0)),
            "near_best_in_source": ratio(own, self._best_in_source[at]),
            "better_matches": damped(self._better[at].astype(np.float32)),
        }


def _particularity(window: Window, around: Likeness, chosen: Ints, measure: _Measure) -> Floats:
    """Low for a word that an item's neighbours all have: it names their subject, not this event.

    It has a place for each of the window's words, filled in for those of the chosen pairs' items.
    """
    words = window.words
    is_involved = np.zeros(words.size, bool)
    is_involved[around.first[chosen]] = is_involved[around.second[chosen]] = True
    rows = np.flatnonzero(is_involved)
    graph = _as_graph(window, around, _of_all(around, measure))
    graph.data[graph.data <= _SLIGHT] = 0
    graph.eliminate_zeros()
    has = words.matrix(np.ones(len(words.columns), np.float32))
    particularity = np.ones(len(words.columns), np.float32)

    def fill(at: slice) -> None:
        neighbours, own = graph[rows[at]], has[rows[at]]
        among_neighbours = ((neighbours @ has).multiply(own) + own).sorted_indices().data - 1
        of_all = np.repeat(neighbours.sum(axis=1) + 2, np.diff(own.indptr))
        particularity[words.entries_of(rows[at])] -= among_neighbours / of_all

    side_by_side(fill, slices(len(rows), _ROWS_AT_ONCE // 2))
    return particularity


def _of_all(around: Likeness, measure: Callable[[Likeness], NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate([measure(around.where(at)) for at in slices(len(around.first), _PAIRS_AT_ONCE)])


def _by_row(window: Window, around: Likeness, values: Floats) -> Floats:
    """For each item, the sum over all its pairs."""
    sums: Floats = np.add(*(totals(end, values, window.size) for end in (around.first, around.second)))
    return sums.astype(np.float32)


def _as_graph(window: Window, around: Likeness, strength: Floats) -> csr_array:
    starts = np.searchsorted(around.first, np.arange(window.size + 1, dtype=np.int32)).astype(np.int32)
    one_way = csr_array((strength, around.second, starts), shape=(window.size, window.size))
    return one_way + one_way.T
