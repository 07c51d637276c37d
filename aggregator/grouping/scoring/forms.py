"""Titles written from one template, with something else in its blank: a job, a puzzle, a recipe."""

from difflib import SequenceMatcher

import numpy as np

from aggregator.grouping.scoring.bags import Bools, Floats, largest
from aggregator.grouping.scoring.wording import Wording
from aggregator.grouping.text.languages import ENGLISH
from aggregator.grouping.text.parts_of_speech import are_kin, is_noun
from aggregator.grouping.text.profiles import title_stems
from aggregator.grouping.text.terms import tokens

_MOST_IN_A_SLOT = 3
_MOST_THINGS, _LEAST_AROUND_THINGS = 2, 3  # words
_RESPELLED = 0.75  # "Zelenskyy" to "Selenskyj"


def differ_in_a_name(wording: Wording) -> Bools:
    """Whether the titles are alike but for a name in each, which the other item never mentions."""
    window, terms, shared = wording.window, wording.terms, wording.shared
    is_word = terms.in_title & ~terms.is_number
    # A word that English lacks is a name even in lower case. Other languages coin compounds freely.
    is_coined = (terms.general_rarity == 1) & (window.languages[terms.bags.rows] == ENGLISH)
    is_name = is_word & ((terms.nameness > 0.5) | is_coined) & (terms.fresh > 0.5)
    names, words = wording.missing(is_name), wording.missing(is_word & (terms.fresh > 0.5))
    pattern = wording.common(is_word)
    found: Bools = (names > 0).all(axis=0) & (pattern >= np.maximum(words.max(axis=0), 2))
    found &= (words - names <= 1).all(axis=0) & (names <= _MOST_IN_A_SLOT).all(axis=0)

    rarity: Floats = terms.general_rarity * is_name
    rarest = largest(terms.bags.rows, rarity, window.size)[wording.ends]
    rarest_shared = largest(shared.pair, np.maximum(rarity[shared.first], rarity[shared.second]), len(found))
    differ_in_subject = rarest.min(axis=0) > rarest_shared
    for at in np.flatnonzero(found):
        ours, theirs = _slots(*(title_stems(window.profiles[row]) for row in wording.ends[:, at]))
        is_word_for_word = [len(ours), len(theirs)] == names[:, at].tolist()
        found[at] = (is_word_for_word or differ_in_subject[at]) and not _respelled(ours, theirs)
    return found


def differ_in_a_thing(wording: Wording) -> Bools:
    """The same for ordinary English nouns, such as "gold" and "silver". All else must match word for word."""
    window, terms = wording.window, wording.terms
    is_word = terms.in_title & ~terms.is_number
    missing = wording.missing(is_word)
    found: Bools = wording.common(is_word) >= _LEAST_AROUND_THINGS
    found &= ((missing > 0) & (missing <= _MOST_THINGS)).all(axis=0)
    found &= (window.languages[wording.ends] == ENGLISH).all(axis=0)
    for at in np.flatnonzero(found):
        ours, theirs = _slots(*(tokens(window.profiles[row].title.lower()) for row in wording.ends[:, at]))
        found[at] = (
            all(len(slot) <= _MOST_THINGS and any(map(is_noun, slot)) for slot in (ours, theirs))
            and not are_kin(ours, theirs)
            and not _respelled(ours, theirs)
        )
    return found


def _slots(ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """The words of each title, between the start and the end that both have."""
    while ours and theirs and ours[0] == theirs[0]:
        del ours[0], theirs[0]
    while ours and theirs and ours[-1] == theirs[-1]:
        del ours[-1], theirs[-1]
    return ours, theirs


def _respelled(ours: list[str], theirs: list[str]) -> bool:
    return any(
        x in y or y in x or SequenceMatcher(None, x, y).ratio() >= _RESPELLED
        for x in {*ours} - {*theirs}
        for y in {*theirs} - {*ours}
    )
