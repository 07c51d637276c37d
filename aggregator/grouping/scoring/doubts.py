"""Pairs that share most of their words and are still two pieces of news.

Labelled days have too few of them to outweigh the shared words, so a doubt sets a ceiling on the score.
Unlike a guard it bans nothing: each item can still join a story through the story's other reports.
"""

from difflib import SequenceMatcher

import numpy as np

from aggregator.grouping.scoring.bags import Bools, Floats, Signals, largest
from aggregator.grouping.scoring.window import Window
from aggregator.grouping.scoring.wording import Wording
from aggregator.grouping.text.languages import ENGLISH
from aggregator.grouping.text.profiles import title_stems
from aggregator.grouping.text.steps import LOOSELY_WORDED, Step

DOUBTS = ("development", "filled_in_form", "outlets_next_item")
CEILING = 0.27  # just under what joins at any strictness

_LEAST_HOURS = 2  # sooner than this, outlets are mostly wording one event differently
_MOST_IN_A_SLOT = 3
_ALIKE = 0.5  # the cosine of two titles
_RESPELLED = 0.75  # "Zelenskyy" to "Selenskyj"


def doubt_signals(wording: Wording, signals: Signals) -> Signals:
    window, first, second = wording.window, wording.first, wording.second
    reported, known = window.steps_reported, window.steps_known
    steps = reported[second] & ~Step.AWAITED.value
    is_later = window.hours[second] - window.hours[first] >= _LEAST_HOURS
    was_awaited = is_later & (reported[first] == Step.AWAITED)
    new_steps = is_later * steps & ~known[first]
    is_rewritten = signals["title_covered_less"] < 0.9
    return {
        "new_step": new_steps > 0,
        "no_longer_awaited": was_awaited & (reported[second] != Step.AWAITED),
        "development": (new_steps & ~LOOSELY_WORDED.value > 0) | was_awaited & (steps > 0),
        "filled_in_form": _fill_one_form(wording) | (signals["rival_names"] > _ALIKE),
        # A status page's next incident, a channel's next video: no other outlet ties the two together.
        "outlets_next_item": signals["same_source"] & is_later & is_rewritten & ~signals["told_elsewhere"],
    }


def _fill_one_form(wording: Wording) -> Bools:
    """Whether the titles are alike but for a name in each, which the other item never mentions."""
    window, shared = wording.window, wording.shared
    is_word = window.in_title & ~window.is_number
    # A word that English lacks is a name even in lower case. Other languages coin compounds freely.
    is_coined = (window.general_rarity == 1) & (window.languages[window.words.rows] == ENGLISH)
    is_name = is_word & ((window.nameness > 0.5) | is_coined) & (window.fresh > 0.5)
    names, words = wording.missing(is_name), wording.missing(is_word & (window.fresh > 0.5))
    pattern = wording.common(is_word)
    found: Bools = (names > 0).all(axis=0) & (pattern >= np.maximum(words.max(axis=0), 2))
    found &= (words - names <= 1).all(axis=0) & (names <= _MOST_IN_A_SLOT).all(axis=0)

    rarity: Floats = window.general_rarity * is_name
    rarest = largest(window.words.rows, rarity, window.size)[wording.ends]
    rarest_shared = largest(shared.pair, np.maximum(rarity[shared.first], rarity[shared.second]), len(found))
    differ_in_subject = rarest.min(axis=0) > rarest_shared
    for at in np.flatnonzero(found):
        ours, theirs = _slots(window, wording.first[at], wording.second[at])
        is_word_for_word = [len(ours), len(theirs)] == names[:, at].tolist()
        found[at] = (is_word_for_word or differ_in_subject[at]) and not _respelled(ours, theirs)
    return found


def _slots(window: Window, first: int, second: int) -> tuple[list[str], list[str]]:
    """The stems of each title, between the start and the end that both have."""
    ours, theirs = (title_stems(window.profiles[row]) for row in (first, second))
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
