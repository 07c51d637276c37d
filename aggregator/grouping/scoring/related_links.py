"""The link part beyond the items' own addresses: the pages that they link to."""

from dataclasses import dataclass

import numpy as np

from aggregator.grouping.scoring.bags import Bags, Bools, Floats, Ints, Matches, Signals
from aggregator.grouping.scoring.window import Window

_CHANCE_SIMILARITY, _FULL_SIMILARITY = 0.1, 0.7
_MOST_SHARED = 2.25


@dataclass(frozen=True, slots=True)
class RelatedLinks:
    both_have_links: Bools
    similarity: Floats  # LinkSim over all levels: the cosine of the links' anchor and URL words
    addresses: Bags
    shared: Matches
    worth: Floats  # of each shared link

    def signals(self) -> Signals:
        return {
            "similar_links": np.clip(self.similarity, _CHANCE_SIMILARITY, _FULL_SIMILARITY)
            - _CHANCE_SIMILARITY,
            "shared_links": np.minimum(self.shared.total(self.worth), _MOST_SHARED),
        }


def compare_links(window: Window, first: Ints, second: Ints) -> RelatedLinks:
    # An outlet puts the same links beside many of its items: its shop, its sponsor, its other coverage.
    independent = ~window.same_outlet(first, second)
    words, weights, _ = window.link_words
    has_links = words.row_totals(weights) > 0
    comparable = has_links[first] & has_links[second] & independent
    similarity = np.zeros(len(first))
    if comparable.any():
        similarity[comparable] = words.cosines(weights, first[comparable], second[comparable])

    addresses, weights, is_own = window.addresses
    shared = addresses.matches(first, second)
    # One item may link to the other. Whether two items at one address are one is for `copies` to say.
    worth = np.minimum(weights[shared.first], weights[shared.second])
    worth *= independent[shared.pair] & ~(is_own[shared.first] & is_own[shared.second])
    return RelatedLinks(comparable, similarity, addresses, shared, worth)
