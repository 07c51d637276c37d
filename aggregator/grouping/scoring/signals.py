"""What is measured about a pair of items, for the fitted weights to combine."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping.evidence import Clue
from aggregator.grouping.scoring.bags import Bools, Floats, Ints, Matches, ranks, ratio, row_products, slices
from aggregator.grouping.scoring.likeness import Likeness
from aggregator.grouping.scoring.window import Window
from aggregator.grouping.text.genres import Genre

Signals = dict[str, Floats]


class Kind(NamedTuple):
    clue: Clue | None  # None: shared among the parts of the likeness, in proportion
    sign: int  # which way it may count; a free sign learns the quirks of the days fitted on
    least: float = 0  # a judgement, for a kind of pair that labelled days have too few of


KINDS = {
    "standing": Kind(None, 1),
    "company": Kind(Clue.CONTEXT, 1),
    "crowd": Kind(Clue.CONTEXT, -1),
    "thin_window": Kind(Clue.CONTEXT, -1),
    "breadth": Kind(Clue.WORDS, 1),
    "detail": Kind(Clue.WORDS, 1),
    "names": Kind(Clue.NAMES, 1),
    "missing_names": Kind(Clue.NAMES, -1),
    "rival_names": Kind(Clue.NAMES, -1, least=6),
    "urls": Kind(Clue.URLS, 1),
    "days": Kind(Clue.TIME, -1),
    "same_source": Kind(Clue.SOURCE, -1),
    "jargon": Kind(Clue.SOURCE, -1),
    "explainer": Kind(Clue.GENRE, -1),
    "round_up": Kind(Clue.GENRE, -1),
    "advice": Kind(Clue.GENRE, -1),
    "personal": Kind(Clue.GENRE, -1),
    "meaning": Kind(Clue.MEANING, 1),
    "standing_in_meaning": Kind(Clue.MEANING, 1),
    "company_in_meaning": Kind(Clue.CONTEXT, 1),
    "crowd_in_meaning": Kind(Clue.CONTEXT, -1),
}

# More neighbours than this mean a big story as often as a crowded subject.
_CROWDED = 20
_SLIGHT = 0.1


def measure(window: Window, around: Likeness, chosen: Ints) -> Signals:
    """The signals of the chosen pairs. The others serve as their context."""
    pairs = around.where(chosen)
    first, second = pairs.first, pairs.second
    same_source = _same_source(window, around.first, around.second)
    # An outlet's own items resemble each other more readily.
    strength = around.strength() * np.where(same_source, 0.5, 1)
    graph = _graph(window, around, strength)
    either = window.genres[first] | window.genres[second]
    days = (window.hours[second] - window.hours[first]) / 24
    wording = _shared_words(window, graph, first, second)
    signals: Signals = {
        **_neighbourhood(graph, first, second, strength[chosen], ""),
        **wording,
        "thin_window": _thinness(window) * np.maximum(1 - (pairs.total() + wording["breadth"]) / 2, 0),
        # After the first day or so, each further one says less.
        "days": np.minimum(days, 1.25) + 0.3 * np.maximum(days - 1.25, 0),
        "same_source": same_source[chosen].astype(float),
        **{str(genre.name).lower(): (either & genre > 0).astype(float) for genre in Genre},
    }
    # Other reports that resemble both vouch for their being one event.
    signals["rival_names"] *= np.maximum(1 - 2 * signals["company"], 0)
    if window.meanings is not None:
        strength = around.strength_of_meaning()
        graph = _graph(window, around, strength)
        signals |= _neighbourhood(graph, first, second, strength[chosen], "_in_meaning")
        signals["meaning"] = pairs.measures[Clue.MEANING]
    return signals


def _thinness(window: Window) -> float:
    """Near 1 with few items from few feeds. Having no rival then says little about a pair."""
    return float(max(1 - (window.sources.max() + 1) / 24, 0) / (1 + window.size / 120))


def _same_source(window: Window, first: Ints, second: Ints) -> Bools:
    # Two section feeds of a site are one outlet. A host of most of the window is more likely a relay.
    is_outlet = np.bincount(window.sites) <= window.size / 2
    one_site = (window.sites[first] == window.sites[second]) & is_outlet[window.sites[first]]
    same: Bools = one_site | (window.sources[first] == window.sources[second])
    return same


def _graph(window: Window, pairs: Likeness, strength: Floats) -> csr_array:
    one_way = csr_array((strength.astype(np.float32), (pairs.first, pairs.second)), shape=(window.size,) * 2)
    return one_way + one_way.T


def _neighbourhood(graph: csr_array, first: Ints, second: Ints, strength: Floats, suffix: str) -> Signals:
    """The cosine of the two items' lists of neighbours, each list counting its own item.

    It is split into the part due to each other and the part due to neighbours in common.
    """
    lengths = np.sqrt(graph.multiply(graph).sum(axis=1) + 1)
    scale = lengths[first] * lengths[second]
    crowd = np.log1p(np.minimum(graph.sum(axis=1), _CROWDED))
    return {
        f"standing{suffix}": 2 * strength / scale,
        f"company{suffix}": row_products(graph, first, second) / scale,
        f"crowd{suffix}": np.maximum(crowd[first], crowd[second]) / 3,
    }


def _shared_words(window: Window, graph: csr_array, first: Ints, second: Ints) -> Signals:
    words = window.words
    shared = words.matches(first, second)
    ours, theirs = shared.first, shared.second

    def closeness(weights: Floats) -> Floats:
        unit = words.unit(weights)
        return np.sqrt(shared.total(unit[ours] * unit[theirs]))

    rarity = window.rarity * window.fresh
    worth = np.minimum(rarity[ours], rarity[theirs])
    products = window.weights[ours] * window.weights[theirs]
    title_names = rarity * window.in_title * window.nameness
    named = words.row_totals(title_names)
    missing = np.maximum(
        named[first] - shared.total(title_names[ours]), named[second] - shared.total(title_names[theirs])
    )
    return {
        "names": closeness(window.weights * window.nameness),
        "urls": closeness(rarity * window.fresh_in_url),
        # Two items about one celebrity share a two-word name, and little else.
        "breadth": np.sqrt(shared.total(products * (ranks(shared.pair, products) >= 2))),
        "detail": closeness(window.prominence * np.sqrt(window.rarity) * _particularity(window, graph)),
        "missing_names": np.log1p(np.clip(missing, 0, 4)),
        "rival_names": _have_rival_names(window, shared, first, second)
        * closeness(rarity * window.in_title) ** 2,
        "jargon": ratio(
            shared.total(worth * np.maximum(window.jargon[ours], window.jargon[theirs])), shared.total(worth)
        ),
    }


def _have_rival_names(window: Window, shared: Matches, first: Ints, second: Ints) -> Bools:
    """Both titles have names, and neither item mentions the other's: a quake in Peru and one in Turkey."""
    is_name = window.in_title & (window.nameness > 0.5) & (window.fresh > 0.5)
    has_name = window.words.row_totals(is_name) > 0
    mentioned = shared.total(is_name[shared.first] | is_name[shared.second]) > 0
    rivals: Bools = has_name[first] & has_name[second] & ~mentioned
    return rivals


def _particularity(window: Window, graph: csr_array) -> Floats:
    """Low for a word that an item's neighbours all have: it names their subject, not this event."""
    words = window.words
    graph = graph.multiply(graph > _SLIGHT)
    has = words.matrix(np.ones(len(words.rows), np.float32))
    among_neighbours = np.concatenate(
        [
            ((graph[part] @ has).multiply(has[part]) + has[part]).sorted_indices().data - 1
            for part in slices(window.size, 1000)
        ]
    )
    particularity: Floats = 1 - among_neighbours / (graph.sum(axis=1)[words.rows] + 2)
    return particularity
