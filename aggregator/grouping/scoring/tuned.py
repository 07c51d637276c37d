"""The tuned ComSemRel: signals weighed into a score, with the evidence for it."""

from collections.abc import Iterator
from itertools import pairwise
from math import nan

import numpy as np

from aggregator.grouping.evidence import Clue, Evidence, pack_evidence
from aggregator.grouping.linkage import JOINING
from aggregator.grouping.scoring.bags import Bags, Bools, Floats, Ints, Matches, ratio
from aggregator.grouping.scoring.likeness import Likeness, enclosures, survey
from aggregator.grouping.scoring.model import START, Model, Weights
from aggregator.grouping.scoring.related_links import compare_links
from aggregator.grouping.scoring.signals import KINDS, Signals, measure
from aggregator.grouping.scoring.window import Window
from aggregator.values import Pair, PairKind

_LEAST_KEPT = 0.04
_MOST_KEYS = 8


def tuned_pairs(window: Window, new: Ints, model: Model) -> Iterator[Pair]:
    around, chosen = survey(window, new)
    pairs = around.where(chosen)
    signals = measure(window, around, chosen)
    weights = _weights(window, pairs, signals, model)
    links = compare_links(window, pairs.first, pairs.second)
    odds = _log_odds(weights, signals) + links.for_shared + links.for_similarity
    scores = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))

    # Only a pair that can join a story is ever shown as the reason for one.
    shown = np.flatnonzero(scores >= JOINING)
    evidence = _evidence(
        window,
        pairs.where(shown),
        {name: values[shown] for name, values in signals.items()},
        {name: values[shown] for name, values in weights.items()},
    )
    packed = dict(zip(shown.tolist(), map(pack_evidence, evidence), strict=True))
    for at in np.flatnonzero(scores >= _LEAST_KEPT).tolist():
        first, second = sorted((window.profiles[pairs.first[at]].id, window.profiles[pairs.second[at]].id))
        yield Pair(first, second, PairKind.REPORT, float(scores[at]), packed.get(at, b""))


def _log_odds(weights: Signals | Weights, signals: Signals) -> Floats:
    terms = (weights[name] * signals[name] for name in weights if name != START)
    odds: Floats = weights[START] + sum(terms, np.zeros(len(signals["days"])))
    return odds


def _weights(window: Window, pairs: Likeness, signals: Signals, model: Model) -> Signals:
    """The weights that apply to each pair."""
    if window.meanings is None:
        return {name: np.broadcast_to(weight, len(pairs.first)) for name, weight in model.tuned.items()}
    usual, across = model.embeddings, model.across_languages
    by_meaning = window.languages[pairs.first] != window.languages[pairs.second]
    by_meaning &= _log_odds(across, signals) > _log_odds(usual, signals)
    return {name: np.where(by_meaning, across.get(name, 0), usual.get(name, 0)) for name in usual | across}


def _contributions(pairs: Likeness, signals: Signals, weights: Signals) -> dict[Clue, Floats]:
    totals: dict[Clue, Floats] = {}
    shares = {clue: ratio(part, pairs.total()) for clue, part in pairs.parts().items()}
    for name in weights:
        if name != START:
            own = KINDS[name].clue
            for clue, share in (shares if own is None else {own: np.ones(1)}).items():
                totals[clue] = totals.get(clue, 0) + share * weights[name] * signals[name]
    return totals


def _evidence(window: Window, pairs: Likeness, signals: Signals, weights: Signals) -> Iterator[Evidence]:
    links = compare_links(window, pairs.first, pairs.second)
    contributions = _contributions(pairs, signals, weights)
    contributions |= {Clue.RELATED_LINKS: links.for_similarity, Clue.SHARED_LINKS: links.for_shared}
    values = pairs.measures | {
        Clue.NAMES: signals["names"] ** 2,
        Clue.URLS: signals["urls"] ** 2,
        Clue.RELATED_LINKS: links.similarity,
        Clue.SHARED_LINKS: links.shared.total(links.worth > 0),
        Clue.TIME: (window.hours[pairs.second] - window.hours[pairs.first]) / 24,
        Clue.SOURCE: signals["same_source"],
        Clue.GENRE: (window.genres[pairs.first] | window.genres[pairs.second] > 0).astype(float),
        Clue.CONTEXT: signals["company"],
    }
    link_part = _link_part(window, pairs, values, links.both_have_links)

    shared = window.words.matches(pairs.first, pairs.second)
    products = window.weights[shared.first] * window.weights[shared.second]
    is_name = window.nameness[shared.first] > 0.6
    words = _heaviest(window.words, shared, products * ~is_name)
    names = _heaviest(window.words, shared, products * is_name)
    concepts = _heaviest(window.concepts[0], *enclosures(window, pairs.first, pairs.second))
    addresses = _heaviest(window.addresses[0], links.shared, links.worth)
    columns = [(clue, values[clue].tolist(), added.tolist()) for clue, added in contributions.items()]
    for at, likeness in enumerate(pairs.total().tolist()):
        clues = tuple((clue, value[at], added[at]) for clue, value, added in columns if added[at])
        keys = (words[at], names[at], concepts[at], addresses[at])
        yield Evidence(False, weights[START][at], min(likeness, 1), link_part[at], clues, *keys)


def _link_part(window: Window, pairs: Likeness, values: dict[Clue, Floats], both_have_links: Bools) -> Floats:
    """The mean LinkSim of the items' own addresses and of their related links, where both have them."""
    is_worded = window.words.row_totals(window.fresh_in_url * window.fresh) > 0
    levels = (is_worded[pairs.first] & is_worded[pairs.second]).astype(float) + both_have_links
    return np.where(levels > 0, ratio(values[Clue.URLS] + values[Clue.RELATED_LINKS], levels), nan)


def _heaviest(bags: Bags, matches: Matches, weights: Floats) -> list[tuple[int, ...]]:
    """For each pair, the shared keys that counted most."""
    order = np.lexsort((-weights, matches.pair))
    order = order[weights[order] > 0]
    keys = bags.keys[bags.columns[matches.first[order]]].tolist()
    bounds = np.searchsorted(matches.pair[order], np.arange(matches.count + 1)).tolist()
    return [tuple(keys[start:end][:_MOST_KEYS]) for start, end in pairwise(bounds)]
