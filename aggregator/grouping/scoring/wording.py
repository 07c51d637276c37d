"""Signals from the words that two items share, and from those that only one has."""

import numpy as np

from aggregator.grouping.scoring.bags import (
    Bools,
    Floats,
    Ints,
    Matches,
    Signals,
    cells_of,
    damped,
    ranks,
    ratio,
)
from aggregator.grouping.scoring.weighing import Terms
from aggregator.grouping.scoring.window import Window
from aggregator.grouping.text.terms import WEEKDAY_KEYS


class Wording:
    """The terms of some pairs. A measure takes a weight for each entry of `terms`."""

    def __init__(self, window: Window, terms: Terms, first: Ints, second: Ints) -> None:
        self.window, self.terms, self.first, self.second = window, terms, first, second
        self.ends: Ints = np.array((first, second))
        self.shared = terms.bags.matches(first, second)
        self.enclosures = _enclosures(terms, first, second)

    def cosine(self, weights: Floats) -> Floats:
        lengths = np.sqrt(self.terms.bags.row_totals(weights**2))
        products = self.shared.total(weights[self.shared.first] * weights[self.shared.second])
        return ratio(products, lengths[self.first] * lengths[self.second])

    def common(self, weights: Floats | Bools) -> Floats:
        return self.shared.total(np.minimum(weights[self.shared.first], weights[self.shared.second]))

    def own(self, weights: Floats | Bools) -> Floats:
        """Two rows: the weight of each item's terms."""
        return np.take(self.terms.bags.row_totals(weights), self.ends)

    def missing(self, weights: Floats | Bools) -> Floats:
        """Two rows: the weight of each item's terms that the other lacks."""
        found = [self.shared.total(weights[side]) for side in (self.shared.first, self.shared.second)]
        return np.maximum(self.own(weights) - found, 0)

    def covered(self, weights: Floats) -> Floats:
        """Two rows: the share of each item's terms that the other has."""
        own = self.own(weights)
        return ratio(own - self.missing(weights), own)


def word_signals(wording: Wording, particularity: Floats) -> Signals:
    terms, shared = wording.terms, wording.shared
    rarity = terms.rarity * terms.fresh
    title, plain = rarity * terms.in_title, 1 - terms.nameness
    products = terms.weights[shared.first] * terms.weights[shared.second]
    worth = np.minimum(rarity[shared.first], rarity[shared.second])
    jargon = np.maximum(terms.jargon[shared.first], terms.jargon[shared.second])
    in_phrase = _continues_phrase(terms, shared)
    title_covered, subject_words = wording.covered(title), wording.missing(title * (1 - particularity))
    lengths = wording.own(terms.fresh)
    is_weekday = np.isin(terms.bags.keys, WEEKDAY_KEYS)[terms.bags.columns]
    met, enclosed = wording.enclosures
    return {
        "common_words": wording.cosine(terms.prominence),
        "uncommon_words": wording.cosine(terms.prominence * terms.general_rarity),
        "amount_shared": damped(wording.common(rarity**2)),
        "amount_uncommon": damped(wording.common(terms.general_rarity**2 * terms.fresh)),
        "amount_distinctive": damped(wording.common(rarity * particularity**2)),
        # Two items about one celebrity share a two-word name, and little else.
        "further_words": np.sqrt(shared.total(products * (ranks(shared.pair, products) >= 2))),
        "distinctive_words": np.sqrt(
            wording.cosine(terms.prominence * np.sqrt(terms.rarity) * particularity)
        ),
        "shared_phrases": damped(shared.total(in_phrase * worth * plain[shared.first])),
        "long_names": damped(shared.total(in_phrase * worth * terms.nameness[shared.first])),
        "shared_numbers": damped(wording.common(rarity * terms.is_number)),
        "rival_numbers": damped(wording.missing(rarity * terms.is_number).min(axis=0)),
        "same_weekday": np.minimum(wording.common(is_weekday), 1),
        "rival_weekdays": (wording.own(is_weekday).min(axis=0) > 0) & (wording.common(is_weekday) == 0),
        "titles": wording.cosine(title),
        "titles_without_names": wording.cosine(title * plain),
        "title_covered_less": title_covered.min(axis=0),
        "title_covered_more": title_covered.max(axis=0),
        "title_detail_covered": wording.covered(title * particularity**2).min(axis=0),
        "subject_words_missing_less": damped(subject_words.min(axis=0)),
        "subject_words_missing_more": damped(subject_words.max(axis=0)),
        "shorter_title": damped(wording.own(terms.fresh * terms.in_title).min(axis=0)),
        "texts": wording.cosine(rarity * terms.in_text),
        "shorter_text": damped(lengths.min(axis=0) / 2),
        "longer_text": damped(lengths.max(axis=0) / 2),
        "shared_names": np.sqrt(wording.cosine(terms.weights * terms.nameness)),
        "names_in_title": damped(wording.own(title * terms.nameness).min(axis=0)),
        "missing_names": np.log1p(np.minimum(wording.missing(title * terms.nameness).max(axis=0), 4)),
        "missing_names_anywhere": damped(
            wording.missing(terms.rarity * terms.prominence * terms.nameness).max(axis=0)
        ),
        "rival_names": _have_rival_names(wording) * wording.cosine(title),
        "wordnet": np.sqrt(met.total(enclosed)),
        "shared_url_words": np.sqrt(wording.cosine(rarity * terms.fresh_in_url)),
        "feed_jargon": ratio(shared.total(worth * jargon), shared.total(worth)),
    }


def _continues_phrase(terms: Terms, shared: Matches) -> Bools:
    """For each shared term, whether it follows the same shared term in both items."""
    ours, theirs = (cells_of(shared.pair, terms.place[side]) for side in (shared.first, shared.second))
    order = np.argsort(ours)
    continues = np.zeros(len(order), bool)
    continues[order[1:]] = (np.diff(ours[order]) == 1) & (np.diff(theirs[order]) == 1)
    return continues


def _have_rival_names(wording: Wording) -> Bools:
    """Both titles have names, and neither item mentions the other's: a quake in Peru and one in Turkey."""
    terms = wording.terms
    is_name = terms.in_title & (terms.nameness > 0.5) & (terms.fresh > 0.5)
    own = wording.own(is_name)
    rivals: Bools = ((own > 0) & (wording.missing(is_name) == own)).all(axis=0)
    return rivals


def _enclosures(terms: Terms, first: Ints, second: Ints) -> tuple[Matches, Floats]:
    """Where WordNet joins two different words, and what each such meeting adds to the texts' cosine.

    Synonyms count in full. A word and its parent count by the geometric mean of their two enclosures.
    Two children of one parent (Monday and Tuesday, Iran and Iraq) count for nothing.
    """
    concepts, word, among, is_own = terms.concepts
    met = concepts.matches(first, second)
    ours, theirs = word[met.first], word[met.second]
    to_parent = (among[met.first].astype(np.float32) * among[met.second]) ** -0.5
    enclosure = np.choose(is_own[met.first].astype(int) + is_own[met.second], [0, to_parent, 1])
    different = terms.bags.columns[ours] != terms.bags.columns[theirs]
    return met, terms.weights[ours] * terms.weights[theirs] * enclosure * different
