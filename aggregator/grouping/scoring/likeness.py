"""The first look at a pair: how alike two texts are, before anything else is weighed."""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from aggregator.grouping.evidence import Clue
from aggregator.grouping.scoring.bags import Bools, Floats, Ints, dense_products, row_products
from aggregator.grouping.scoring.candidates import Index, distinct, near_in_meaning
from aggregator.grouping.scoring.grams import gram_cosines
from aggregator.grouping.scoring.weighing import Terms, weighed
from aggregator.grouping.scoring.window import Window

FAINT = 0.08  # a likeness below this is no relation at all

_LEAST_PRODUCT = 0.08
_LEAST_MEANING = 0.55
_SHARES = {Clue.WORDS: 2 / 3, Clue.SPELLING: 1 / 3}
_SHARE_OF_MEANING = 0.25
_UNRELATED_MEANING = 0.35
_PROMISING = 0.1
_STRONG = 0.35
# A new item this like an earlier one, and this near in time, changes how the earlier one's pairs look.
_STIRRING = 0.12
_STIRRING_HOURS = 36


@dataclass(frozen=True, slots=True)
class Likeness:
    """Pairs of rows, with each measure of their texts."""

    first: Ints
    second: Ints
    measures: dict[Clue, Floats]

    def parts(self) -> dict[Clue, Floats]:
        if Clue.MEANING not in self.measures:
            return {clue: share * self.measures[clue] for clue, share in _SHARES.items()}
        parts = {
            clue: share * (1 - _SHARE_OF_MEANING) * self.measures[clue] for clue, share in _SHARES.items()
        }
        return parts | {Clue.MEANING: _SHARE_OF_MEANING * 0.8 * self.excess_of_meaning()}

    def excess_of_meaning(self) -> Floats:
        excess: Floats = np.maximum(self.measures[Clue.MEANING] - _UNRELATED_MEANING, 0)
        return excess

    def total(self) -> Floats:
        total: Floats = reduce(np.add, self.parts().values())
        return total

    def strength(self) -> Floats:
        """From 0 to 1: how much each item counts as a neighbour of the other."""
        return np.clip((self.total() - FAINT) / (_STRONG - FAINT), 0, 1)

    def strength_of_meaning(self) -> Floats:
        return np.clip((self.measures[Clue.MEANING] - _LEAST_MEANING) / 0.25, 0, 1)

    def is_promising(self) -> Bools:
        """Whether a pair is worth scoring, and not only context for others."""
        return (self.total() >= _PROMISING) | (self.measures.get(Clue.MEANING, 0) >= _LEAST_MEANING)

    def where(self, kept: Ints | Bools | slice) -> Self:
        measures = {clue: values[kept] for clue, values in self.measures.items()}
        return type(self)(self.first[kept], self.second[kept], measures)

    def ends(self) -> Ints:
        return np.array((self.first, self.second))


def survey(window: Window, new: Ints) -> tuple[Likeness, Ints]:
    """The pairs around the new rows, in order, and the positions among them of those to score.

    Those are the pairs of a new row, and the pairs between earlier rows that a new one has come close to.
    The rest complete the neighbourhoods of the rows in them.
    """
    around = _related(window, *distinct(_search(window, new)))
    is_due = around.is_promising()
    if len(new) < window.size:
        has_new = np.isin(around.first, new) | np.isin(around.second, new)
        near = around.where(has_new)
        hours = window.hours[near.second] - window.hours[near.first]
        stirred = near.ends()[:, (near.total() >= _STIRRING) & (hours <= _STIRRING_HOURS)]
        is_due &= has_new | np.isin(around.first, stirred) & np.isin(around.second, stirred)
    return around, np.flatnonzero(is_due).astype(np.int32)


def _search(window: Window, new: Ints) -> list[Ints]:
    """The candidates of the new rows, and theirs in turn."""
    index = Index(weighed(window, lambda terms: terms.weights), window.hours)

    def near(rows: Ints) -> list[Ints]:
        found = index.near(rows, _LEAST_PRODUCT)
        if window.meanings is not None:
            found += near_in_meaning(window.meanings, window.hours, rows, _LEAST_MEANING)
        return found

    found = near(new)
    if len(new) < window.size:
        found += near(np.setdiff1d(distinct(found.copy()), new))
    return found


def _related(window: Window, first: Ints, second: Ints) -> Likeness:
    """Those of the pairs that are."""
    measures = {
        Clue.WORDS: row_products(weighed(window, Terms.both_weights, np.complex64), first, second) / 2,
        Clue.SPELLING: gram_cosines(window, first, second),
    }
    if window.meanings is not None:
        measures[Clue.MEANING] = dense_products(window.meanings, first, second)
    pairs = Likeness(first, second, measures)
    return pairs.where((pairs.total() > FAINT) | (measures.get(Clue.MEANING, 0) >= _LEAST_MEANING))
