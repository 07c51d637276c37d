"""The first look at a pair: how alike two texts are, before anything else is weighed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from aggregator.cores import side_by_side
from aggregator.grouping.evidence import Clue
from aggregator.grouping.scoring.bags import Bools, Floats, Ints, dense_products, row_products, slices
from aggregator.grouping.scoring.candidates import Index, cells_of, distinct, near_in_meaning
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

    def where(self, kept: Ints | slice) -> Self:
        measures = {clue: values[kept] for clue, values in self.measures.items()}
        return type(self)(self.first[kept], self.second[kept], measures)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.first for part in parts]),
            np.concatenate([part.second for part in parts]),
            {clue: np.concatenate([part.measures[clue] for part in parts]) for clue in parts[0].measures},
        )


class _Texts:
    """The window's largest arrays. Each is made when first needed, and all go when the survey ends."""

    def __init__(self, window: Window) -> None:
        self._window = window

    def search(self, rows: Ints) -> tuple[Ints, Ints]:
        window = self._window
        found = [self._index.near(rows, _LEAST_PRODUCT)]
        if len(rows) == window.size:
            del self._index  # no row is left to search for
        if window.meanings is not None:
            found.append(near_in_meaning(window.meanings, window.hours, rows, _LEAST_MEANING))
        return distinct(*found)

    def related(self, first: Ints, second: Ints) -> list[Likeness]:
        """Those of the pairs that are, in parts."""
        (grams, words), meanings = self._vectors, self._window.meanings

        def measure(at: slice) -> Likeness:
            ends = first[at], second[at]
            measures = {Clue.WORDS: row_products(words, *ends) / 2, Clue.SPELLING: row_products(grams, *ends)}
            if meanings is not None:
                measures[Clue.MEANING] = dense_products(meanings, *ends)
            likeness = Likeness(*ends, measures)
            is_related = (likeness.total() > FAINT) | (measures.get(Clue.MEANING, 0) >= _LEAST_MEANING)
            return likeness.where(np.flatnonzero(is_related))

        return side_by_side(measure, slices(len(first)))

    @cached_property
    def _index(self) -> Index:
        return Index(self._window.words, self._window.weights, self._window.hours)

    @cached_property
    def _vectors(self) -> tuple[csr_array, csr_array]:
        return self._window.grams(), self._window.word_vectors()


def survey(window: Window, new: Ints) -> tuple[Likeness, Ints]:
    """The pairs around the new rows, and the positions among them of those to score.

    Those are the pairs of a new row, and the pairs between earlier rows that a new one has come close to.
    The rest complete the neighbourhoods of the rows in them.
    """
    texts = _Texts(window)
    found = texts.search(new)
    parts = texts.related(*found)
    if len(new) == window.size:
        del texts, found
        near = Likeness.joined(parts)
        return near, np.flatnonzero(near.is_promising())
    near = Likeness.joined(parts)
    neighbours = np.setdiff1d(np.append(near.first, near.second), new)
    is_close = (near.total() >= _STIRRING) & (
        window.hours[near.second] - window.hours[near.first] <= _STIRRING_HOURS
    )
    stirred = np.append(near.first[is_close], near.second[is_close])
    first, second = texts.search(neighbours)
    unmeasured = ~np.isin(cells_of(first, second), cells_of(*found), assume_unique=True)
    around = Likeness.joined([near, *texts.related(first[unmeasured], second[unmeasured])])
    has_new = np.isin(around.first, new) | np.isin(around.second, new)
    is_due = has_new | np.isin(around.first, stirred) & np.isin(around.second, stirred)
    return around, np.flatnonzero(is_due & around.is_promising())
