"""The link part beyond the items' own addresses: what their related links add to the log-odds.

No labelled set has related links, so these weights are set by judgement. Links can only raise a score,
and never by enough to group two items whose texts are unlike.
"""

from dataclasses import dataclass

import numpy as np

from aggregator.grouping.scoring.bags import Bools, Floats, Ints, Matches
from aggregator.grouping.scoring.window import Window

_PER_SHARED_LINK = 0.8
_MOST_FOR_SHARED_LINKS = 1.8
_CHANCE_SIMILARITY = 0.1
_MOST_FOR_SIMILARITY = 1.2
_WITHIN_A_SOURCE = 0.4  # an outlet puts the same links beside all its articles on a subject


@dataclass(frozen=True, slots=True)
class RelatedLinks:
    both_have_links: Bools
    similarity: Floats  # LinkSim over all levels: the cosine of the links' anchor and URL words
    for_similarity: Floats
    shared: Matches
    worth: Floats  # of each shared link
    for_shared: Floats


def compare_links(window: Window, first: Ints, second: Ints) -> RelatedLinks:
    trust = np.where(window.sources[first] == window.sources[second], _WITHIN_A_SOURCE, 1)
    words, weights = window.link_words
    has_links = words.row_totals(weights) > 0
    similarity = words.cosines(weights, first, second)

    addresses, weights = window.addresses
    shared = addresses.matches(first, second)
    # One item may link to the other. Whether two items at one address are one is for `copies` to say.
    is_own = addresses.kept == addresses.starts[addresses.rows]
    worth = np.minimum(weights[shared.first], weights[shared.second])
    worth *= ~(is_own[shared.first] & is_own[shared.second])
    return RelatedLinks(
        has_links[first] & has_links[second],
        similarity,
        trust * np.clip(2 * (similarity - _CHANCE_SIMILARITY), 0, _MOST_FOR_SIMILARITY),
        shared,
        worth,
        trust * np.minimum(_PER_SHARED_LINK * shared.total(worth), _MOST_FOR_SHARED_LINKS),
    )
