"""The items of a window as weighted vectors. What is common in the window, or on a site, weighs little."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping.scoring.bags import (
    Bags,
    Bools,
    Floats,
    Ints,
    ratio,
    records,
    run_lengths,
    slices,
    sorted_with_order,
)
from aggregator.grouping.scoring.grams import gram_matrix
from aggregator.grouping.text import profiles as p
from aggregator.grouping.text.languages import GERMAN
from aggregator.grouping.text.terms import RECORD

# Word frequencies in the language at large count as this many items, so a first day's window is enough.
_BACKGROUND_ITEMS = 400
_WORDS_IN_AN_ITEM = 40
# Rarer than this is no better, which keeps the scale the same in windows of any size.
_RAREST = 1 / 600
_SMALL_FEED = 6  # items in the window
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BY_ENTRY = ("_seen", "_concept_counts", "fresh", "fresh_in_url", "jargon", "prominence", "weights")
_ROWS_AT_ONCE = 5000


def _rarity(share: Floats) -> Floats:
    """Inverse document frequency, from 0 to 1."""
    rarity: Floats = np.log(np.clip(share, _RAREST, 1)) / np.log(_RAREST)
    return rarity.astype(np.float32)


def _freshness(bags: Bags, groups: Ints, uses: Floats, severity: float = 1) -> Floats:
    """1 for a key that an item's feed or site uses now and then, falling to 0 for its boilerplate."""
    # The added items keep two reports from a small feed from passing for boilerplate.
    habit = (uses - 1) / (np.bincount(groups) + 8).astype(np.float32)[groups][bags.rows]
    freshness: Floats = np.clip((0.4 - severity * habit) / 0.3, 0, 1)
    return freshness


def _numbered(values: Sequence[str] | Sequence[int]) -> Ints:
    return np.unique(np.array(values), return_inverse=True)[1]


class Window:
    """A row is an item, in time order. Arrays about words have a value for each entry of `words`."""

    def __init__(self, profiles: Sequence[p.Profile], vectors: Mapping[int, bytes] | None = None) -> None:
        self.profiles = profiles
        self.size = len(profiles)
        self.hours = np.array([profile.published.timestamp() for profile in profiles]) / 3600
        self.sources = _numbered([profile.source for profile in profiles])
        self.sites = _numbered([profile.site for profile in profiles])
        self.languages = np.array([profile.language for profile in profiles])
        self.steps_reported = np.array([profile.steps_reported for profile in profiles])
        self.steps_known = np.array([profile.steps_known for profile in profiles])
        self.genres = np.array([profile.genre for profile in profiles])
        self.ids = np.array([profile.id for profile in profiles])
        self.has_labelled_title = np.array([": " in profile.title for profile in profiles])
        self.meanings = None if vectors is None else _unit_rows([vectors[each.id] for each in profiles])

        in_stock_passage = self._read_words()
        self._rate_prominence(in_stock_passage)
        self.weights = self.words.unit(self.prominence * self.rarity)

    @property
    def in_title(self) -> Bools:
        return self._seen & p.IN_TITLE > 0

    @property
    def in_text(self) -> Bools:
        return self._seen & p.IN_TEXT > 0

    @property
    def is_number(self) -> Bools:
        return self._seen & p.NUMBER > 0

    @property
    def rarity(self) -> Floats:
        return self._rarities[self.words.columns]

    @property
    def general_rarity(self) -> Floats:
        """The words of a big story are common in the window, but not in the language."""
        return self._general_rarities[self.words.columns]

    @cached_property
    def nameness(self) -> Floats:
        nameness: Floats = self._namenesses[self.words.columns] * ~self.is_number
        german = (self.languages == GERMAN)[self.words.rows]  # every noun has a capital
        nameness[german] *= np.clip((self.general_rarity[german] - 0.3) / 0.7, 0, 1)
        return nameness

    def _read_words(self) -> Bools:
        """Returns which are in a stock passage."""
        rows, found = records([profile.words for profile in self.profiles], RECORD)
        marks = np.frombuffer(b"".join([profile.seen for profile in self.profiles]), np.uint8)
        in_stock_passage = self._in_stock_passage(rows, found["key"], marks)
        self.words = Bags.of(self.size, rows, found["key"])
        kept = self.words.kept
        self._seen, self._concept_counts = marks[kept], found["concepts"][kept]
        frequency = np.bincount(self.words.columns, found["frequency"][kept]) / self.words.counts
        self._rate_rarity(frequency)
        self._rate_names(frequency)
        return in_stock_passage[kept]

    def _rate_rarity(self, frequency: Floats) -> None:
        expected = 1 - np.exp(-_WORDS_IN_AN_ITEM * 10 ** (frequency / 10 - 9))
        share = (self.words.counts + _BACKGROUND_ITEMS * expected) / (self.size + _BACKGROUND_ITEMS)
        self._rarities = _rarity(share)
        self._general_rarities: Floats = np.clip((62 - frequency) / 30, 0, 1).astype(np.float32)

    def _rate_names(self, frequency: Floats) -> None:
        capitalised, lower_case = (
            np.bincount(self.words.columns[self._seen & mark > 0], minlength=len(frequency))
            for mark in (p.CAPITALISED, p.LOWER_CASE)
        )
        guess = np.clip((45 - frequency) / 20, 0.1, 0.9)
        self._namenesses = ((capitalised + guess) / (capitalised + lower_case + 1)).astype(np.float32)

    def _in_stock_passage(self, rows: Ints, keys: Ints, marks: Ints) -> Bools:
        """Terms in a run of three that a feed puts under several titles: a footer, a credit, an appeal.

        This shows in a feed of two or three items, where no single word is common enough to tell.
        """
        below_title = marks & (p.IN_TITLE | p.IN_TEXT) == p.IN_TEXT
        starts = np.flatnonzero(below_title[:-2] & below_title[2:] & (rows[:-2] == rows[2:]))
        sources = self.sources[rows[starts]]
        runs = sources.astype(np.uint64)
        for offset in range(3):
            runs = runs * _MIXER + keys[starts + offset]
        hashes, order = sorted_with_order(runs * _MIXER >> np.uint64(32))
        counts = run_lengths(hashes, sources[order])
        least = np.where(np.bincount(self.sources) <= _SMALL_FEED, 2, 3)
        is_stock = np.repeat(counts, counts) >= least[sources[order]]
        in_passage = np.zeros(len(keys), bool)
        in_passage[starts[order[is_stock], None] + np.arange(3)] = True
        return in_passage

    def _rate_prominence(self, in_stock_passage: Bools) -> None:
        words = self.words
        positions = np.frombuffer(b"".join([each.positions for each in self.profiles]), np.uint8)[words.kept]
        in_text, in_url = self.in_text, self._seen & p.IN_URL > 0
        in_source, anywhere = words.in_group(self.sources), words.counts.astype(np.float32)[words.columns]
        self.fresh = _freshness(words, self.sources, in_source) * ~in_stock_passage
        self.fresh_in_url = _freshness(words, self.sites, words.in_group(self.sites, in_url), 2) * in_url

        # A word that one feed repeats and the others do not use: its jargon, or a columnist's name.
        due = (np.bincount(self.sources) / (self.size + 1)).astype(np.float32)[self.sources][words.rows]
        excess = np.maximum(in_source / anywhere - due, 0) / (1 - due)
        self.jargon = np.clip((in_source - 2) / 2, 0, 1) * excess

        elsewhere = np.maximum(in_text / (1 + positions / np.float32(30)), 0.9 * self.fresh_in_url)
        place = np.where(self.in_title, 1.3 + np.float32(0.3) * in_text, elsewhere)
        # A word that no other item has is as often a writer's flourish as a sign of another event.
        self.prominence = place * self.fresh * np.where(anywhere > 1, np.float32(1), np.float32(0.8))

    def narrowed(self, entries: Ints) -> Self:
        """This window with the words of some rows alone, which weigh what they do among all."""
        narrow = copy(self)
        for name in ("nameness", "concepts"):
            vars(narrow).pop(name, None)
        narrow.words = self.words.where(entries)
        for name in _BY_ENTRY:
            setattr(narrow, name, getattr(self, name)[entries])
        return narrow

    def same_outlet(self, first: Ints, second: Ints) -> Bools:
        # Two section feeds of a site are one outlet. A host of most of the window is more likely a relay.
        is_outlet = np.bincount(self.sites) <= self.size / 2
        one_site = (self.sites[first] == self.sites[second]) & is_outlet[self.sites[first]]
        same: Bools = one_site | (self.sources[first] == self.sources[second])
        return same

    def _links(self, packed: Sequence[bytes]) -> tuple[Bags, Floats]:
        bags = Bags.of(self.size, *records(packed, p.KEY))
        rarity = _rarity(bags.counts / (self.size + _BACKGROUND_ITEMS))[bags.columns]
        in_feed = _freshness(bags, self.sources, bags.in_group(self.sources), 3)
        return bags, rarity * np.minimum(in_feed, _freshness(bags, self.sites, bags.in_group(self.sites)))

    @cached_property
    def addresses(self) -> tuple[Bags, Floats]:
        return self._links([profile.addresses for profile in self.profiles])

    @cached_property
    def link_words(self) -> tuple[Bags, Floats]:
        return self._links([profile.link_words for profile in self.profiles])

    @cached_property
    def concepts(self) -> tuple[Bags, Ints, Ints, Bools]:
        """The words' neighbourhoods. For each entry: its word's entry, the neighbourhood's size, and
        whether it is the word's own concept."""
        words = self.words
        worded = np.flatnonzero(np.diff(words.starts))
        at, keys = records([self.profiles[row].concepts for row in worded.tolist()], p.KEY)
        entries = sorted_with_order(words.kept)[1]  # in the profiles' own order
        is_early = np.arange(len(entries)) - words.starts[words.rows] < p.WORDS_WITH_CONCEPTS
        sizes = self._concept_counts[entries] * is_early
        word = np.repeat(entries, sizes)
        is_own = np.diff(word, prepend=-1) != 0
        own_first = sorted_with_order(2 * at + ~is_own)[1]
        bags = Bags.of(self.size, worded[at].astype(np.int32), keys[own_first])
        kept = own_first[bags.kept]
        return bags, word[kept], np.repeat(sizes, sizes)[kept], is_own[kept]

    def word_vectors(self) -> csr_array:
        """Two unit vectors in one: by rarity in the window (real), and in the language (imaginary)."""
        both = self.weights.astype(np.complex64)
        both.imag = self.words.unit(self.prominence * self.general_rarity)
        return self.words.matrix(both)

    def grams(self) -> csr_array:
        """Unit vectors of character n-grams, which match compounds, misspellings and kindred languages."""
        examples = np.empty(len(self.words.keys), np.int64)
        examples[self.words.columns] = self.words.kept
        of_words = gram_matrix(b"".join(profile.stems for profile in self.profiles), examples)
        grams = self.words.matrix(self.prominence * ~self.is_number) @ of_words
        counts = np.zeros(grams.shape[1], np.float32)
        np.add.at(counts, grams.indices, np.float32(1))
        rarities = _rarity(counts / (self.size + 20))
        grams.sort_indices()
        for rows in slices(self.size, _ROWS_AT_ONCE):
            starts = grams.indptr[rows.start : rows.stop + 1]
            data, columns = (each[starts[0] : starts[-1]] for each in (grams.data, grams.indices))
            data *= rarities[columns]
            squares = csr_array((data**2, columns, starts - starts[0]), (len(starts) - 1, len(counts)))
            data /= np.repeat(np.maximum(np.sqrt(squares.sum(axis=1)), 1e-9), np.diff(starts))
        return grams


def _unit_rows(packed: Sequence[bytes]) -> Floats:
    vectors = np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1).astype(np.float32)
    return ratio(vectors, np.linalg.norm(vectors, axis=1, keepdims=True))
