"""What can be measured about pairs of items in a window."""

import numpy as np

from aggregator.grouping.bags import Floats, Ints, row_products
from aggregator.grouping.evidence import Clue
from aggregator.grouping.window import Window

Signals = dict[str, Floats]

# Each signal's family. A family is shown with the value of its first signal.
CLUES = {
    "words": Clue.WORDS,
    "titles": Clue.TITLES,
    "names": Clue.NAMES,
    "grams": Clue.SPELLING,
    "concepts": Clue.WORDNET,
    "urls": Clue.URLS,
    "hours": Clue.TIME,
    "same_source": Clue.SOURCE,
}


def measure(window: Window, first: Ints, second: Ints) -> Signals:
    words = window.words
    shared = words.matches(first, second)

    def cosine(weights: Floats) -> Floats:
        unit = words.unit(weights)
        return shared.total(unit[shared.first] * unit[shared.second])

    rarity = window.rarity * window.own
    concepts, weights = window.concepts
    return {
        "words": cosine(window.weights),
        "titles": cosine(rarity * window.in_title),
        "names": cosine(window.weights * window.nameness),
        "grams": row_products(window.grams, first, second),
        "concepts": concepts.cosines(weights, first, second),
        "urls": cosine(rarity * window.own_in_url),
        "hours": np.abs(window.hours[first] - window.hours[second]),
        "same_source": (window.sources[first] == window.sources[second]).astype(float),
    }
