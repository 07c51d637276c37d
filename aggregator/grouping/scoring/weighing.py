"""The words of some items as weighted vectors. What is common in the window, or on a site, weighs little."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array

from aggregator.grouping.scoring.bags import Bags, Bools, Floats, Ints, records, slices, sorted_with_order
from aggregator.grouping.scoring.window import Window, freshness
from aggregator.grouping.scoring.words import Usage
from aggregator.grouping.text import profiles as p
from aggregator.grouping.text.languages import GERMAN

_ROWS_AT_ONCE = 2500


class Terms:
    """Each array has a value for each entry of `bags`, which are empty but for the `entries` of some rows."""

    def __init__(self, window: Window, entries: Ints | slice) -> None:
        self._window = window
        self.bags = window.words.where(entries)
        self._usage = Usage._make(each[entries] for each in window.usage)
        self.place = self._usage.place
        self.in_title, self.in_text, self._in_url, self.is_number = (
            self._usage.seen & mark > 0 for mark in (p.IN_TITLE, p.IN_TEXT, p.IN_URL, p.NUMBER)
        )

    @cached_property
    def rarity(self) -> Floats:
        return self._window.rarities.take(self.bags.columns)

    @cached_property
    def general_rarity(self) -> Floats:
        return self._window.general_rarities.take(self.bags.columns)

    @cached_property
    def nameness(self) -> Floats:
        nameness: Floats = self._window.namenesses.take(self.bags.columns) * ~self.is_number
        german = (self._window.languages == GERMAN)[self.bags.rows]  # every noun has a capital
        nameness[german] *= np.clip((self.general_rarity[german] - 0.3) / 0.7, 0, 1)
        return nameness

    @cached_property
    def fresh(self) -> Floats:
        usage = self._usage
        return freshness(self.bags, self._window.sources, usage.in_source) * ~usage.in_stock_passage

    @cached_property
    def fresh_in_url(self) -> Floats:
        return freshness(self.bags, self._window.sites, self._usage.in_sites_urls, 2) * self._in_url

    @cached_property
    def jargon(self) -> Floats:
        """A word that one feed repeats and the others do not use: its jargon, or a columnist's name."""
        window, in_source = self._window, self._usage.in_source.astype(np.float32)
        due = (np.bincount(window.sources) / (window.size + 1)).astype(np.float32)[window.sources]
        due, anywhere = due[self.bags.rows], self.bags.counts.astype(np.float32).take(self.bags.columns)
        excess = np.maximum(in_source / anywhere - due, 0) / (1 - due)
        jargon: Floats = np.clip((in_source - 2) / 2, 0, 1) * excess
        return jargon

    @cached_property
    def prominence(self) -> Floats:
        in_text = self.in_text
        elsewhere = np.maximum(in_text / (1 + self._usage.position / np.float32(30)), 0.9 * self.fresh_in_url)
        place = np.where(self.in_title, 1.3 + np.float32(0.3) * in_text, elsewhere)
        # A word that no other item has is as often a writer's flourish as a sign of another event.
        trust = np.where(self.bags.counts > 1, np.float32(1), np.float32(0.8))
        prominence: Floats = place * self.fresh * trust.take(self.bags.columns)
        return prominence

    @cached_property
    def weights(self) -> Floats:
        return self.bags.unit(self.prominence * self.rarity)

    def both_weights(self) -> NDArray[np.complex64]:
        """Two unit vectors in one: by rarity in the window (real), and in the language (imaginary)."""
        both = self.weights.astype(np.complex64)
        both.imag = self.bags.unit(self.prominence * self.general_rarity)
        return both

    @cached_property
    def concepts(self) -> tuple[Bags, Ints, Ints, Bools]:
        """The words' neighbourhoods. For each entry: its word's entry, the neighbourhood's size, and
        whether it is the word's own concept."""
        words, place = self.bags, self.place
        worded = np.flatnonzero(np.diff(words.starts))
        at, keys = records([self._window.profiles[row].concepts for row in worded.tolist()], p.KEY)
        early = np.flatnonzero(place < p.WORDS_WITH_CONCEPTS)
        entries = early[sorted_with_order(words.starts[words.rows[early]] + place[early])[1]]  # as packed
        sizes = self._usage.concepts[entries]
        word = np.repeat(entries, sizes)
        is_own = np.diff(word, prepend=-1) != 0
        own_first = sorted_with_order(2 * at + ~is_own)[1]
        bags, kept = Bags.of(words.size, worded[at].astype(np.int32), keys[own_first])
        kept = own_first[kept]
        return bags, word[kept], np.repeat(sizes, sizes)[kept], is_own[kept]


def weighed(
    window: Window, weigh: Callable[[Terms], NDArray[Any]], kind: DTypeLike = np.float32
) -> csr_array:
    """The whole window's words as a matrix, worked out a few rows at a time."""
    words = window.words
    values = np.empty(len(words.columns), kind)
    for rows in slices(window.size, _ROWS_AT_ONCE):
        entries = slice(words.starts[rows.start], words.starts[min(rows.stop, window.size)])
        values[entries] = weigh(Terms(window, entries))
    return words.matrix(values)
