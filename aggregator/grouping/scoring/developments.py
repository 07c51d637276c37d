"""Signs that the later of two items tells of something that happened since the earlier."""

import numpy as np

from aggregator.grouping.scoring.bags import Bools
from aggregator.grouping.scoring.wording import Wording
from aggregator.grouping.text.languages import ENGLISH
from aggregator.grouping.text.parts_of_speech import are_kin, is_verb
from aggregator.grouping.text.profiles import Profile
from aggregator.grouping.text.steps import DIRECTIONS, LOOSELY_WORDED, NOT_YET, TAKEN, Step
from aggregator.grouping.text.terms import term_of, tokens

_MOST_NEW_WORDS, _LEAST_KNOWN_WORDS = 2, 3


def step_signals(wording: Wording, are_alike: Bools) -> dict[str, Bools]:
    earlier, later = wording.window.steps_reported[wording.ends]
    steps = later & TAKEN
    new_steps = steps & ~wording.window.steps_known[wording.first]
    was_awaited = earlier & NOT_YET > 0
    no_longer_awaited = was_awaited & (later & NOT_YET == 0)
    return {
        "new_step": new_steps > 0,
        "no_longer_awaited": no_longer_awaited,
        "development": (new_steps & ~LOOSELY_WORDED > 0)
        | was_awaited & (steps > 0)
        | (earlier == Step.BEGUN) & (new_steps > 0)
        # "Set to cut rates", then "holds rates": whatever the verb, the wait is over.
        | (earlier & Step.IMMINENT.value > 0) & no_longer_awaited & are_alike,
    }


def go_opposite_ways(wording: Wording) -> Bools:
    """One title tells of a rise and the other of a fall, and neither item mentions the other's."""
    window = wording.window
    reported, known = window.steps_reported[wording.ends], window.steps_known[wording.ends]
    opposed: Bools = (reported & DIRECTIONS & ~known[::-1] > 0).all(axis=0)
    return opposed


def have_a_new_verb(wording: Wording, among: Bools) -> Bools:
    """The later title adds little to the earlier item but a verb: no list of steps has "refloated"."""
    window, terms = wording.window, wording.terms
    is_word = terms.in_title & ~terms.is_number
    new, own = wording.missing(is_word)[1], wording.own(is_word)[1]
    found: Bools = among & (new > 0) & (new <= _MOST_NEW_WORDS) & (own - new >= _LEAST_KNOWN_WORDS)
    found &= (window.languages[wording.ends] == ENGLISH).all(axis=0)
    found &= window.steps_reported[wording.second] & window.steps_known[wording.first] & TAKEN == 0
    for at in np.flatnonzero(found):
        found[at] = _has_new_verb(*(window.profiles[row] for row in wording.ends[:, at]))
    return found


def _has_new_verb(earlier: Profile, later: Profile) -> bool:
    known = earlier.stems.decode().split()
    told = [word for word in tokens(earlier.title.lower()) if term_of(word, ENGLISH)]
    words = ["", *tokens(later.title.lower())]
    for at, word in enumerate(words[1:], 1):
        term = term_of(word, ENGLISH)
        if term is None or term.stem in known or words[at - 1] == "to":
            continue
        # "Climbs to 60": a rising count is the same story.
        is_count = any(following[0].isdigit() for following in words[at + 1 : at + 3])
        if not is_count and is_verb(word) and not are_kin([word], told):
            return True
    return False
