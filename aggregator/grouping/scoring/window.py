"""The items of a window, and how common each of their words and links is in it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from aggregator.grouping.scoring.bags import Bags, Bools, Floats, Ints, ratio, records
from aggregator.grouping.scoring.words import read_words
from aggregator.grouping.text.profiles import KEY, Profile

# Word frequencies in the language at large count as this many items, so a first day's window is enough.
_BACKGROUND_ITEMS = 400
_WORDS_IN_AN_ITEM = 40
# Rarer than this is no better, which keeps the scale the same in windows of any size.
_RAREST = 1 / 600


class Links(NamedTuple):
    bags: Bags
    weights: Floats
    is_first: Bools  # in its profile


def rarity_of(share: Floats) -> Floats:
    """Inverse document frequency, from 0 to 1."""
    rarity: Floats = np.log(np.clip(share, _RAREST, 1)) / np.log(_RAREST)
    return rarity.astype(np.float32)


def freshness(bags: Bags, groups: Ints, uses: Ints, severity: float = 1) -> Floats:
    """1 for a key that an item's feed or site uses now and then, falling to 0 for its boilerplate."""
    # The added items keep two reports from a small feed from passing for boilerplate.
    habit = (uses.astype(np.float32) - 1) / (np.bincount(groups) + 8).astype(np.float32)[groups][bags.rows]
    fresh: Floats = np.clip((0.4 - severity * habit) / 0.3, 0, 1)
    return fresh


def _numbered(values: Sequence[str] | Sequence[int]) -> Ints:
    return np.unique(np.array(values), return_inverse=True)[1]


class Window:
    """A row is an item, in time order. A column of `words` is a word."""

    def __init__(self, profiles: Sequence[Profile], vectors: Mapping[int, bytes] | None = None) -> None:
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
        # Two section feeds of a site are one outlet. A host of most of the window is more likely a relay.
        self._is_on_outlet = (np.bincount(self.sites) <= self.size / 2)[self.sites]

        self.words, self.usage, vocabulary = read_words(profiles, self.sources, self.sites)
        frequency, capitalised, lower_case = vocabulary
        expected = 1 - np.exp(-_WORDS_IN_AN_ITEM * 10 ** (frequency / 10 - 9))
        share = (self.words.counts + _BACKGROUND_ITEMS * expected) / (self.size + _BACKGROUND_ITEMS)
        self.rarities = rarity_of(share)
        # The words of a big story are common in the window, but not in the language.
        self.general_rarities: Floats = np.clip((62 - frequency) / 30, 0, 1).astype(np.float32)
        guess = np.clip((45 - frequency) / 20, 0.1, 0.9)
        self.namenesses = ((capitalised + guess) / (capitalised + lower_case + 1)).astype(np.float32)

    def same_outlet(self, first: Ints, second: Ints) -> Bools:
        one_site = (self.sites[first] == self.sites[second]) & self._is_on_outlet[first]
        same: Bools = one_site | (self.sources[first] == self.sources[second])
        return same

    @cached_property
    def addresses(self) -> Links:
        return self._links([profile.addresses for profile in self.profiles])

    @cached_property
    def link_words(self) -> Links:
        return self._links([profile.link_words for profile in self.profiles])

    def _links(self, packed: Sequence[bytes]) -> Links:
        bags, kept = Bags.of(self.size, *records(packed, KEY))
        rarity = rarity_of(bags.counts / (self.size + _BACKGROUND_ITEMS))[bags.columns]
        in_feed = freshness(bags, self.sources, bags.in_group(self.sources), 3)
        on_site = freshness(bags, self.sites, bags.in_group(self.sites))
        return Links(bags, rarity * np.minimum(in_feed, on_site), kept == bags.starts[bags.rows])


def _unit_rows(packed: Sequence[bytes]) -> Floats:
    vectors = np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1).astype(np.float32)
    return ratio(vectors, np.linalg.norm(vectors, axis=1, keepdims=True))
