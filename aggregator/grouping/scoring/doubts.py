"""Pairs that share most of their words and are still two pieces of news.

Labelled days have too few of them to outweigh the shared words, so a doubt sets a ceiling on the score.
Unlike a guard it bans nothing: each item can still join a story through the story's other reports.
"""

from aggregator.grouping.linkage import JOINING, READ_MARGIN, THRESHOLDS
from aggregator.grouping.scoring.bags import Signals
from aggregator.grouping.scoring.developments import go_opposite_ways, have_a_new_verb, step_signals
from aggregator.grouping.scoring.forms import differ_in_a_name, differ_in_a_thing
from aggregator.grouping.scoring.wording import Wording
from aggregator.values import Strictness

_APART = JOINING - 0.01
CEILINGS = {
    "development": _APART,
    "opposites": _APART,
    "filled_in_form": _APART,
    "outlets_next_item": _APART,
    "new_verb_alone": _APART,
    # Among other reports a new verb is mostly a retelling: it joins a story, but not one that was read.
    "new_verb": THRESHOLDS[Strictness.BALANCED] + READ_MARGIN - 0.02,
}

_LEAST_HOURS = 2  # sooner than this, outlets are mostly wording one event differently
_ALIKE = 0.5  # the cosine of two titles
_VOUCHED_FOR = 0.2  # by neighbours in common


def doubt_signals(wording: Wording, signals: Signals) -> Signals:
    hours = wording.window.hours
    is_later = hours[wording.second] - hours[wording.first] >= _LEAST_HOURS
    are_alike = signals["titles"] > _ALIKE
    is_rewritten = signals["title_covered_less"] < 0.9
    has_rival_names = signals["rival_names"] > _ALIKE
    new_verb = have_a_new_verb(wording, is_later & are_alike)
    return {
        **{name: is_later & found for name, found in step_signals(wording, are_alike).items()},
        "new_verb": new_verb,
        "new_verb_alone": new_verb & (signals["common_neighbours"] < _VOUCHED_FOR),
        "opposites": are_alike & go_opposite_ways(wording),
        "filled_in_form": differ_in_a_name(wording) | differ_in_a_thing(wording) | has_rival_names,
        # A status page's next incident, a channel's next video: no other outlet ties the two together.
        "outlets_next_item": signals["same_source"] & is_later & is_rewritten & ~signals["told_elsewhere"],
    }
