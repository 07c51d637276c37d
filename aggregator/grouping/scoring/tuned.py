"""The tuned ComSemRel: signals weighed into a score, with the evidence for it."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf, log, nan

import numpy as np

from aggregator.grouping.evidence import Clue, Evidence, pack_evidence
from aggregator.grouping.linkage import JOINING
from aggregator.grouping.scoring.bags import Bags, Floats, Ints, Matches, ratio
from aggregator.grouping.scoring.doubts import CEILINGS
from aggregator.grouping.scoring.likeness import survey
from aggregator.grouping.scoring.model import Model
from aggregator.grouping.scoring.network import Network
from aggregator.grouping.scoring.signals import KINDS, Measured, measure
from aggregator.grouping.scoring.window import Window
from aggregator.values import Pair, PairKind

_LEAST_KEPT = 0.04
_MOST_KEYS = 8


def tuned_pairs(window: Window, new: Ints, model: Model) -> Iterator[Pair]:
    for measured in measure(window, *survey(window, new)):
        yield from _scored(window, measured, model)
        del measured  # before the next is made


def _scored(window: Window, measured: Measured, model: Model) -> Iterator[Pair]:
    pairs, signals = measured.pairs, measured.signals
    networks = [model.tuned] if window.meanings is None else [model.embeddings, model.across_languages]
    tables = [network.table(signals) for network in networks]
    by_network = np.array([network.log_odds(table) for network, table in zip(networks, tables, strict=True)])
    used = by_network.argmax(axis=0) * signals["two_languages"]
    odds = np.choose(used, by_network)
    ceilings = [np.where(signals[name], log(most / (1 - most)), inf) for name, most in CEILINGS.items()]
    withheld = np.maximum(odds - np.min(ceilings, axis=0), 0)
    scores = 1 / (1 + np.exp(-np.clip(odds - withheld, -30, 30)))

    packed: dict[int, bytes] = {}
    for number, (network, table) in enumerate(zip(networks, tables, strict=True)):
        # Only a pair that can join a story is ever shown as the reason for one.
        shown = np.flatnonzero((scores >= JOINING) & (used == number))
        if len(shown):
            evidence = _evidence(measured, shown, network, table[shown], withheld[shown])
            packed.update(zip(shown.tolist(), map(pack_evidence, evidence), strict=True))
    kept = np.flatnonzero(scores >= _LEAST_KEPT)
    ends = np.sort([window.ids[pairs.first[kept]], window.ids[pairs.second[kept]]], axis=0).tolist()
    for at, first, second, score in zip(kept.tolist(), *ends, scores[kept].tolist(), strict=True):
        yield Pair(first, second, PairKind.REPORT, score, packed.get(at, b""))


def _contributions(measured: Measured, shown: Ints, network: Network, table: Floats) -> dict[Clue, Floats]:
    pairs = measured.pairs.where(shown)
    shares = {clue: ratio(part, pairs.total()) for clue, part in pairs.parts().items()}
    totals: dict[Clue, Floats] = {}
    for name, added in zip(network.names, network.contributions(table).T, strict=True):
        own = KINDS[name].clue
        for clue, share in (shares if own is None else {own: np.ones(1)}).items():
            totals[clue] = totals.get(clue, 0) + share * added
    return totals


def _values(measured: Measured) -> dict[Clue, Floats]:
    """The figure that stands for each family of signals."""
    window, pairs, signals, links = measured.wording.window, measured.pairs, measured.signals, measured.links
    return pairs.measures | {
        Clue.TITLES: signals["titles"],
        Clue.TEXTS: signals["texts"],
        Clue.NAMES: signals["shared_names"] ** 2,
        Clue.WORDNET: signals["wordnet"] ** 2,
        Clue.URLS: signals["shared_url_words"] ** 2,
        Clue.RELATED_LINKS: links.similarity,
        Clue.SHARED_LINKS: links.shared.total(links.worth > 0),
        Clue.TIME: (window.hours[pairs.second] - window.hours[pairs.first]) / 24,
        Clue.DEVELOPMENT: signals["new_step"] | signals["no_longer_awaited"] | signals["new_verb"],
        Clue.SOURCE: signals["same_source"],
        Clue.GENRE: (window.genres[pairs.first] | window.genres[pairs.second] > 0).astype(float),
        Clue.CONTEXT: signals["common_neighbours"],
    }


def _evidence(
    measured: Measured, shown: Ints, network: Network, table: Floats, withheld: Floats
) -> Iterator[Evidence]:
    wording, links, values = measured.wording, measured.links, _values(measured)
    terms, shared = wording.terms, wording.shared
    products = terms.weights[shared.first] * terms.weights[shared.second]
    is_name = terms.nameness[shared.first] > 0.6
    keys = zip(
        _heaviest(terms.bags, shared, products * ~is_name, shown),
        _heaviest(terms.bags, shared, products * is_name, shown),
        _heaviest(terms.concepts[0], *wording.enclosures, shown),
        _heaviest(links.addresses, links.shared, links.worth, shown),
        strict=True,
    )
    contributions = _contributions(measured, shown, network, table)
    contributions[Clue.DEVELOPMENT] = contributions.get(Clue.DEVELOPMENT, 0) - withheld
    columns = [
        zip([clue] * len(shown), values[clue][shown].tolist(), added.tolist(), strict=True)
        for clue, added in contributions.items()
    ]
    item_parts = np.minimum(measured.pairs.total() + values[Clue.WORDNET], 1)[shown].tolist()
    link_parts, start = _link_part(measured, values)[shown].tolist(), network.at_rest()
    for item_part, link_part, own_keys, *clues in zip(item_parts, link_parts, keys, *columns, strict=True):
        yield Evidence(False, start, item_part, link_part, tuple([c for c in clues if c[2]]), *own_keys)


def _link_part(measured: Measured, values: dict[Clue, Floats]) -> Floats:
    """The mean LinkSim of the items' own addresses and of their related links, where both have them."""
    terms = measured.wording.terms
    are_worded = measured.wording.own(terms.fresh_in_url * terms.fresh).min(axis=0) > 0
    levels = are_worded.astype(float) + measured.links.both_have_links
    return np.where(levels > 0, ratio(values[Clue.URLS] + values[Clue.RELATED_LINKS], levels), nan)


def _heaviest(bags: Bags, matches: Matches, weights: Floats, shown: Ints) -> list[tuple[int, ...]]:
    """For each shown pair, the shared keys that counted most."""
    order = np.flatnonzero((weights > 0) & np.isin(matches.pair, shown))
    order = order[np.lexsort((-weights[order], matches.pair[order]))]
    keys = bags.keys[bags.columns[matches.first[order]]].tolist()
    bounds = np.searchsorted(matches.pair[order], np.append(shown, matches.count)).tolist()
    return [tuple(keys[start:end][:_MOST_KEYS]) for start, end in pairwise(bounds)]
