"""What speaks for and against two clusters being one affair. `first` is the smaller of each pair."""

import numpy as np
from scipy.sparse import csr_array, vstack

from aggregator.cores import side_by_side
from aggregator.grouping.scoring.bags import (
    Floats,
    Ints,
    Signals,
    concatenated,
    largest,
    ranks,
    ratio,
    row_products,
    slices,
    spans,
)
from aggregator.grouping.topics.clusters import Clusters

_PAIRS_AT_ONCE = 1024
_MINOR = 0.15  # of a cluster's unit vector
# Beyond these, too little was fitted.
_LARGEST, _MOST_HOURS, _WINDOWS, _FEWEST_TERMS, _FEWEST_SOURCES = 200, 48, (100, 1000), 8, 3

# Signals that qualify each other. Their products are signals too.
_PRODUCTS = {
    "tight_company": ("other_company", "second_cohesion"),
    "formula": ("mean_cosine", "same_source"),  # one feed's series, such as its daily prices or puzzles
    "theme_words": ("words", "second_topical"),
    "many_words": ("further_words", "further_words"),
    "clear_vote": ("first_vote", "first_vote"),
}
_MIDDLING = 0.4  # taken from each factor, so that a product does not merely repeat it


def measure(clusters: Clusters, first: Ints, second: Ints) -> Signals:
    parts = slices(len(first), _PAIRS_AT_ONCE)
    return concatenated(side_by_side(lambda at: _Pairs(clusters, first[at], second[at]).signals(), parts))


class _Pairs:
    """The clusters that the pairs involve are numbered anew: `ours` are the firsts, `theirs` the seconds."""

    def __init__(self, clusters: Clusters, first: Ints, second: Ints) -> None:
        self.clusters, self.vectors, self.first, self.second = clusters, clusters.vectors, first, second
        self.involved, at = np.unique(np.append(first, second), return_inverse=True)
        self.ours, self.theirs = at[: len(first)], at[len(first) :]
        self.sums = clusters.sums[self.involved]
        self.sums.sort_indices()
        self.sizes, self.norms = clusters.sizes[self.involved], clusters.norms[self.involved]
        self.sources = clusters.shares(self.vectors.sources, self.involved)

    def signals(self) -> Signals:
        signals = self._shared_terms() | self._company() | self._origins()
        for name, values in self._kinds().items():
            signals |= {f"first_{name}": values[self.ours], f"second_{name}": values[self.theirs]}
        for name, (one, other) in _PRODUCTS.items():
            signals[name] = (signals[one] - _MIDDLING) * (signals[other] - _MIDDLING)
        return signals

    def _matches(self) -> tuple[Ints, Ints, Floats, Floats]:
        """Every term that a pair shares: the pair's position, the term's column, and its two weights."""
        sums = self.sums
        lengths = np.diff(sums.indptr)[self.ours]
        entries, pair = spans(sums.indptr[self.ours], lengths), np.repeat(np.arange(len(lengths)), lengths)
        weights = sums[self.theirs[pair], sums.indices[entries]]
        found = np.flatnonzero(weights)
        return pair[found], sums.indices[entries[found]], sums.data[entries[found]], weights[found]

    def _shared_terms(self) -> Signals:
        """A famous name is one shared word, found all over the window. An affair has several of its own."""
        sizes, ours, theirs = self.sizes, self.ours, self.theirs
        pair, column, in_ours, in_theirs = self._matches()

        def total(values: Floats) -> Floats:
            return np.bincount(pair, values, len(ours)).astype(np.float64)

        products, norms = in_ours * in_theirs, self.norms[ours] * self.norms[theirs]
        of_words = products * (column < self.vectors.word_count)
        place = ranks(pair, of_words)
        is_minor = in_theirs < _MINOR * self.norms[theirs][pair]
        owned = (in_ours + in_theirs) / self.vectors.totals[column]
        return {
            "mean_cosine": np.sqrt(total(products) / sizes[ours] / sizes[theirs]),
            "minor_terms": np.sqrt(total(products * is_minor) / norms),
            "words": np.sqrt(total(of_words) / norms),
            "local_terms": np.sqrt(total(products * self.vectors.local[column]) / norms),
            "second_word": np.sqrt(total(of_words * (place == 1)) / norms),
            "third_word": np.sqrt(total(of_words * (place == 2)) / norms),
            "further_words": np.sqrt(total(of_words * (place > 2)) / norms),
            "top_word_is_theirs": total(owned * (place == 0)),
            "second_word_is_theirs": total(owned * (place == 1)),
            "top_word_in_first": total(in_ours * (place == 0)) / sizes[ours],
            "first_covered": np.sqrt(total(in_ours**2)) / self.norms[ours],
            "second_covered": np.sqrt(total(in_theirs**2)) / self.norms[theirs],
        }

    def _company(self) -> Signals:
        """Whether the two resemble the same items, which can join two that share few words."""
        ours, theirs, clusters = self.ours, self.theirs, self.clusters
        echoes = vstack([clusters.echoes(part) for part in clusters.in_parts(self.involved)], "csr")
        counts, items = np.diff(echoes.indptr), echoes.indices
        rows = np.repeat(np.arange(len(counts)), counts)
        of_ours, of_theirs = clusters.members(self.first), clusters.members(self.second)

        def total(pair: Ints, values: Floats) -> Floats:
            return np.bincount(pair, values, len(ours)).astype(np.float64)

        def heard(side: Ints, members: tuple[Ints, Ints]) -> Floats:
            cosines: Floats = echoes[side[members[0]], members[1]] if len(side) else np.zeros(0)
            return cosines

        from_ours, from_theirs = heard(ours, of_theirs), heard(theirs, of_ours)
        within = total(of_theirs[0], from_ours * heard(theirs, of_theirs))
        within += total(of_ours[0], from_theirs * heard(ours, of_ours))
        whole_lengths = _lengths(echoes)
        echoes.data *= clusters.labels[items] != self.involved[rows]
        without, lengths = row_products(echoes, ours, theirs), _lengths(echoes)
        nearest = np.sqrt(largest(rows, echoes.data, len(counts)))
        elsewhere = echoes.data * (1 - self.sources[rows, self.vectors.sources[items]]).astype(np.float32)
        nearest_elsewhere = np.sqrt(largest(rows, elsewhere, len(counts)))
        return {
            "company": (within + without) / whole_lengths[ours] / whole_lengths[theirs],
            "other_company": without / lengths[ours] / lengths[theirs],
            "first_crowd": np.log(lengths[ours]),
            # How much of all that the first resembles is in the second, rather than in a rival.
            "first_vote": np.sqrt(total(of_theirs[0], from_ours**2)) / lengths[ours],
            "first_nearest": nearest[ours],
            "second_nearest": nearest[theirs],
            "first_nearest_elsewhere": nearest_elsewhere[ours],
            "second_nearest_elsewhere": nearest_elsewhere[theirs],
            "first_nearest_across": np.sqrt(largest(of_theirs[0], from_ours, len(ours))),
            "second_nearest_across": np.sqrt(largest(of_ours[0], from_theirs, len(ours))),
        }

    def _origins(self) -> Signals:
        hours = self.clusters.mean(self.vectors.hours)
        apart = np.minimum(np.abs(hours[self.first] - hours[self.second]), _MOST_HOURS)
        languages = self.clusters.shares(self.vectors.languages, self.involved)
        return {
            "window": np.full(len(apart), np.log(np.clip(self.vectors.size, *_WINDOWS))),
            "days_apart": np.log1p(apart / 24),
            "same_source": np.vecdot(self.sources[self.ours], self.sources[self.theirs]),
            "few_sources": np.full(len(apart), min(self.vectors.same_source_by_chance, 1 / _FEWEST_SOURCES)),
            "other_language": np.vecdot(
                languages[self.theirs] - languages[self.ours], languages[self.theirs]
            ),
        }

    def _kinds(self) -> Signals:
        """An affair has many words of its own, and stories that several carry. A broad theme has neither."""
        sizes, vectors = self.sizes, self.vectors
        rows, squares = np.repeat(np.arange(len(sizes)), np.diff(self.sums.indptr)), self.sums.data**2
        shares = squares / self.norms[rows] ** 2
        of_terms = {"narrowness": shares, "rare": vectors.rare[self.sums.indices]}
        of_terms["topical"] = vectors.topical[self.sums.indices]
        of_items = {
            "length": np.log1p(np.maximum(vectors.lengths, _FEWEST_TERMS)),
            "advice": vectors.is_advice,
            "carried": vectors.story_sizes > 1,
            "coverage": np.log(np.minimum(vectors.story_sizes, 30)),
            "stories": 1 / vectors.story_sizes,
        }
        inner_cosines = np.where(sizes > 1, ratio(self.norms**2 - sizes, sizes * (sizes - 1.0)), 1)
        return {
            "size": np.log(np.minimum(sizes, _LARGEST)),
            "lone": 1.0 * (sizes == 1),
            "cohesion": np.sqrt(np.clip(inner_cosines, 0, 1)),
            **{
                name: np.sqrt(np.bincount(rows, shares * each, len(sizes))) for name, each in of_terms.items()
            },
            **{name: self.clusters.mean(each)[self.involved] for name, each in of_items.items()},
        }


def _lengths(echoes: csr_array) -> Floats:
    lengths: Floats = np.sqrt(echoes.power(2).sum(axis=1)) + 0.05
    return lengths
