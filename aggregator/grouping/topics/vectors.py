"""One user's recent items as weighted vectors. Nothing but those items decides a weight."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping.scoring.bags import Floats, Ints, distinct_keys, ratio, records
from aggregator.grouping.text import profiles as p
from aggregator.grouping.text.genres import Genre
from aggregator.grouping.text.languages import GERMAN, key_of
from aggregator.grouping.topics.gists import HEADER, TERM
from aggregator.values.topics import Member

# Word frequencies in the language at large count as this many items of this many words.
_BACKGROUND_ITEMS, _WORDS_IN_AN_ITEM = 400, 40
_RAREST = 1 / 600
_SHARE_OF_ROOTS = 0.4
_YEARS, _EVERYDAY = [key_of(str(year)) for year in range(2000, 2100)], 58  # rare as numbers, not as dates
_STRONG = 0.09  # lighter terms are the common ones, whose long lists of items would cost most to read


class Vectors:
    """A row is an item. The columns are words, then their roots."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.size = len(members)
        self.item_ids = np.array([member.item_id for member in members])
        gists = [member.gist or b"" for member in members]
        headers = np.frombuffer(b"".join([gist[: HEADER.itemsize] for gist in gists]), HEADER)
        self.languages, self.is_advice = headers["language"], headers["genre"] & Genre.ADVICE > 0
        self.sources: Ints = np.unique([member.source for member in members], return_inverse=True)[1]
        self.same_source_by_chance = float(np.sum((np.bincount(self.sources) / self.size) ** 2))
        self.hours = np.array([member.published for member in members]) / 3.6e9
        stories = np.unique([member.story_id for member in members], return_inverse=True)[1]
        self.story_sizes = np.bincount(stories)[stories]
        self._rows, terms = records([gist[HEADER.itemsize :] for gist in gists], TERM)
        self.lengths = np.bincount(self._rows, minlength=self.size)

        keys, words, counts = distinct_keys(terms["key"])
        seen = terms["seen"].copy()
        frequency = np.bincount(words, terms["frequency"]) / counts
        frequency[np.isin(keys, _YEARS)] = _EVERYDAY
        in_title = seen & p.IN_TITLE > 0
        # The words of a big affair are common in the window, but not in the language.
        unusual = np.clip((62 - frequency) / 30, 0.02, 1)
        name = self._nameness(words, seen, frequency, unusual)
        root_of = np.empty(len(counts), np.uint32)
        root_of[words] = terms["root"]
        roots = np.unique(root_of, return_inverse=True)[1]
        root_counts = np.bincount(roots, counts)

        def with_roots(of_words: Floats) -> Floats:
            return np.append(of_words, np.bincount(roots, of_words * counts) / root_counts)

        self.word_count, uses = len(counts), np.append(counts, root_counts)
        expected = with_roots(1 - np.exp(-_WORDS_IN_AN_ITEM * 10 ** (frequency / 10 - 9)))
        share = (uses + _BACKGROUND_ITEMS * expected) / (self.size + _BACKGROUND_ITEMS)
        rarity = np.log(np.clip(share, _RAREST, 1)) / np.log(_RAREST)
        self.rare, self.topical = rarity**3, (1.05 - rarity) * with_roots(unusual) ** 2

        elsewhere = np.maximum(
            (seen & p.IN_TEXT > 0) / (1 + terms["position"] / 20), 0.8 * (seen & p.IN_URL > 0)
        )
        place = np.where(in_title, 1.3 + 0.3 * (seen & p.IN_TEXT > 0), elsewhere)
        place[seen & p.NUMBER > 0] /= 2
        uses_in_feeds = self.sources[self._rows] * len(counts) + words
        _, cell, in_cell = distinct_keys(uses_in_feeds)
        in_source = in_cell[cell]
        # How much likelier than by chance two uses of a word are in one feed.
        local = np.bincount(words, in_source - 1) / (counts * (counts - 1) + 2) - self.same_source_by_chance
        self.local = with_roots(np.maximum(local, 0))
        freshness = self._freshness(words, counts, in_title, in_source)
        weights = place * freshness * (np.sqrt(unusual) * (1 + name / 2))[words]
        in_window = rarity**0.3 * np.where(uses > 1, 1, 0.7)
        columns = np.column_stack([words, (roots + len(counts))[words]])
        values = np.column_stack([self._unit(weights * in_window[each]) for each in columns.T])
        values *= np.sqrt([1 - _SHARE_OF_ROOTS, _SHARE_OF_ROOTS])
        starts = np.append(0, np.cumsum(2 * self.lengths)).astype(np.int32)
        cells = values.ravel().astype(np.float32), columns.ravel().astype(np.int32), starts
        self.matrix = csr_array(cells, shape=(self.size, len(uses)))
        self.totals = np.bincount(columns.ravel(), values.ravel(), len(uses)) + 1e-9
        self.postings = _without_light(self.matrix, _STRONG).T.tocsr()

    def _nameness(self, words: Ints, seen: Ints, frequency: Floats, unusual: Floats) -> Floats:
        capitalised = np.bincount(words, seen & p.CAPITALISED > 0)
        cased = capitalised + np.bincount(words, seen & p.LOWER_CASE > 0)
        name = (capitalised + np.clip((45 - frequency) / 20, 0.1, 0.9)) / (cased + 1)
        german = np.bincount(words, (self.languages == GERMAN)[self._rows]) / np.bincount(words)
        name *= 1 - german * np.clip((1 - unusual) / 0.7, 0, 1)  # every noun has a capital
        nameness: Floats = name * (np.bincount(words, seen & p.NUMBER) == 0)
        return nameness

    def _freshness(self, words: Ints, counts: Ints, in_title: Ints, here: Ints) -> Floats:
        """0 for a feed's boilerplate. An affair can fill a third of a feed too, but also others' titles."""
        of_source = np.bincount(self.sources)[self.sources][self._rows]
        titled = np.bincount(words, in_title) / (counts + 1)
        in_others = (counts[words] - here) / (self.size - of_source + 8)
        habit = (here - 1) / (of_source + 8) - in_others * np.minimum(15 * titled, 3)[words]
        freshness: Floats = np.clip((0.25 + 0.15 * in_title - habit) / 0.2, 0, 1)
        return freshness

    def _unit(self, weights: Floats) -> Floats:
        return ratio(weights, np.sqrt(np.bincount(self._rows, weights**2, self.size))[self._rows])


def _without_light(matrix: csr_array, least: float) -> csr_array:
    heavy = matrix.copy()
    heavy.data[heavy.data < least] = 0
    heavy.eliminate_zeros()
    return heavy
