"""The items of a window as weighted vectors. What is common in the window, or on a site, weighs little."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping import profiles as p
from aggregator.grouping.bags import Bags, Floats, Ints, ratio, records, slices

# Word frequencies in the language at large count as this many items, so a first day's window is enough.
_BACKGROUND_ITEMS = 150
_WORDS_IN_AN_ITEM = 40
# Rarer than this is no better, which keeps the scale the same in windows of any size.
_RAREST = 1 / 600
_GRAM_LENGTH = 4
_GRAM_BITS = 20


def _rarity(share: Floats) -> Floats:
    """Inverse document frequency, from 0 to 1."""
    rarity: Floats = np.log(np.clip(share, _RAREST, 1)) / np.log(_RAREST)
    return rarity.astype(np.float32)


def _discount(habit: Floats) -> Floats:
    """1 for a key that a site uses now and then; 0 for its boilerplate."""
    return np.clip((0.4 - habit) / 0.3, 0, 1).astype(np.float32)


def _numbered(values: Sequence[str] | Sequence[int]) -> Ints:
    return np.unique(np.array(values), return_inverse=True)[1]


class Window:
    def __init__(self, profiles: Sequence[p.Profile]) -> None:
        self.profiles = profiles
        self.size = len(profiles)
        self.hours = np.array([profile.published.timestamp() for profile in profiles]) / 3600
        self.sources = _numbered([profile.source for profile in profiles])
        self.sites = _numbered([profile.site for profile in profiles])
        self.languages = np.array([profile.language for profile in profiles])
        self.genres = np.array([profile.genre for profile in profiles])
        self._weigh_words()

    def _weigh_words(self) -> None:
        rows, found = records([profile.words for profile in self.profiles], p.WORD)
        words = self.words = Bags(self.size, rows, found["key"])
        found = found[words.kept]
        seen, columns = found["seen"], words.columns
        self.in_title = seen & p.IN_TITLE > 0
        self.in_text = seen & p.IN_TEXT > 0
        self.in_url = seen & p.IN_URL > 0
        self.is_number = seen & p.NUMBER > 0
        self.positions = found["position"]

        frequency = np.bincount(columns, found["frequency"]) / words.counts
        expected = 1 - np.exp(-_WORDS_IN_AN_ITEM * 10 ** (frequency / 10 - 9))
        share = (words.counts + _BACKGROUND_ITEMS * expected) / (self.size + _BACKGROUND_ITEMS)
        self.rarity = _rarity(share)[columns]
        self.general_rarity = np.clip((62 - frequency) / 30, 0, 1).astype(np.float32)[columns]

        capitalised = np.bincount(columns, seen & p.CAPITALISED > 0)
        lower_case = np.bincount(columns, seen & p.LOWER_CASE > 0)
        guess = np.clip((45 - frequency) / 20, 0.1, 0.9)
        self.nameness = ((capitalised + guess) / (capitalised + lower_case + 1))[columns] * ~self.is_number

        self.own = _discount(words.habit(self.sources))
        self.own_in_url = _discount(2 * words.habit(self.sites, self.in_url)) * self.in_url
        in_text = self.in_text / (1 + self.positions / 30)
        place = np.where(self.in_title, 1.3 + 0.3 * self.in_text, np.maximum(in_text, 0.9 * self.own_in_url))
        self.prominence = place * self.own
        self.weights = words.unit(self.prominence * self.rarity)

    def _bags(self, packed: Sequence[bytes]) -> tuple[Bags, Floats]:
        bags = Bags(self.size, *records(packed, p.KEY))
        rarity = _rarity(bags.counts / (self.size + _BACKGROUND_ITEMS))[bags.columns]
        return bags, rarity

    @cached_property
    def phrases(self) -> tuple[Bags, Floats]:
        bags, rarity = self._bags([profile.phrases for profile in self.profiles])
        return bags, rarity * _discount(3 * bags.habit(self.sources))

    @cached_property
    def addresses(self) -> tuple[Bags, Floats]:
        bags, rarity = self._bags([profile.addresses for profile in self.profiles])
        return bags, rarity * _discount(3 * bags.habit(self.sites))

    @cached_property
    def link_words(self) -> tuple[Bags, Floats]:
        bags, rarity = self._bags([profile.link_words for profile in self.profiles])
        return bags, rarity * _discount(2 * bags.habit(self.sites))

    @cached_property
    def concepts(self) -> tuple[Bags, Floats]:
        """Each word spread over its WordNet neighbourhood.

        The product of two words' vectors is then the geometric mean of their two enclosures.
        """
        rows, found = records([profile.concepts for profile in self.profiles], p.CONCEPT)
        bags = Bags(self.size, rows, found["key"])
        found = found[bags.kept]
        weights = np.empty_like(self.weights)
        weights[self.words.kept] = self.weights
        word = self.words.starts[bags.rows] + found["word"]
        return bags, weights[word] / np.sqrt(found["among"].astype(np.float32))

    @cached_property
    def grams(self) -> csr_array:
        """Unit vectors of character n-grams, which match compounds, misspellings and kindred languages."""
        blocks = [_grams(self.profiles[part]) for part in slices(self.size, 1000)]
        counts = np.zeros(1 << _GRAM_BITS, np.float32)
        for columns, _ in blocks:
            np.add.at(counts, columns, np.float32(1))
        rarity = _rarity(counts / (self.size + 20))
        weights = []
        for columns, lengths in blocks:
            rows, values = np.repeat(np.arange(len(lengths)), lengths), rarity[columns]
            weights.append(ratio(values, np.sqrt(np.bincount(rows, values**2))[rows]).astype(np.float32))
        columns, lengths = map(np.concatenate, zip(*blocks, strict=True))
        starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
        return csr_array((np.concatenate(weights), columns, starts), shape=(self.size, len(counts)))


def _grams(profiles: Sequence[p.Profile]) -> tuple[Ints, Ints]:
    """The hashed n-grams of each profile, end to end, and how many each has."""
    texts = [f" {profile.spelling.decode()} ".encode("utf-32-le") for profile in profiles]
    rows, letters = records(texts, p.KEY)
    count = max(len(letters) - _GRAM_LENGTH + 1, 0)
    hashes = np.zeros(count, np.uint32)
    inside = np.ones(count, bool)
    for offset in range(_GRAM_LENGTH):
        shifted = letters[offset : offset + count]
        hashes = (hashes + shifted) * np.uint32(2654435761)
        if 0 < offset < _GRAM_LENGTH - 1:
            inside &= shifted != ord(" ")
    cells = np.sort((rows[:count].astype(np.int64) << _GRAM_BITS | hashes >> 32 - _GRAM_BITS)[inside])
    cells = cells[np.diff(cells, prepend=-1) > 0]
    columns = (cells & (1 << _GRAM_BITS) - 1).astype(np.int32)
    return columns, np.bincount(cells >> _GRAM_BITS, minlength=len(profiles))
