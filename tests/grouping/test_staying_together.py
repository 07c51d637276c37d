from itertools import combinations

import pytest

from aggregator.evaluation.replay import polls, replayed_stories
from aggregator.grouping.linkage import PARTING, READ_MARGIN, SECOND_LOOK_MARGIN, Known, form_stories_at
from aggregator.values import Pair, PairKind
from tests.support.big_story import outlets
from tests.support.reports import OTHER_NEWS, document

THRESHOLD = 0.5


def formed(known, *scored):
    """`scored` are (first, second, score). Each item has a source of its own."""
    members = {key: Known(key, *state) for key, state in enumerate(known)}
    return form_stories_at(members, [Pair(a, b, PairKind.REPORT, score) for a, b, score in scored], THRESHOLD)


def test_reports_shown_together_part_only_on_strong_evidence():
    shown, least = [(0,), (0,)], THRESHOLD * PARTING
    assert formed(shown, (0, 1, least + 0.01)) == [[0, 1]]
    assert formed(shown, (0, 1, least - 0.01)) == [[0], [1]]


def test_a_closer_newcomer_takes_no_report_from_its_story():
    assert formed([(0,), (0,), ()], (0, 1, 0.4), (1, 2, 0.9)) == [[0, 1], [2]]


@pytest.mark.parametrize(
    ("story_is_read", "third", "margin"),
    [
        (False, (), 0),
        (False, (2,), SECOND_LOOK_MARGIN),
        (True, (), READ_MARGIN),
        (True, (2,), READ_MARGIN),
        (True, (2, True), SECOND_LOOK_MARGIN),
    ],
)
def test_what_it_takes_to_join_a_story(story_is_read, third, margin):
    for change, count in ((0.01, 1), (-0.01, 2)):
        score = THRESHOLD + margin + change
        known = [(0, story_is_read), (0, story_is_read), third]
        assert len(formed(known, (0, 1, 0.9), (0, 2, score), (1, 2, score))) == count


def test_three_hundred_outlets_make_few_stories_and_swallow_no_development():
    arrest = (
        "Builder arrested over Dunmarrow quake collapse|Police arrested Orlo Venn, whose tower fell.",
        "Developer held after Kessara earthquake collapse|Police detained Orlo Venn, whose tower fell.",
    )
    later = [document(300 + n, news, hours=7 + n / 10) for n, news in enumerate((*arrest, *OTHER_NEWS))]
    stories = replayed_stories(polls([*outlets(300), *later]))
    quake = [story for story in stories if story[0] < 300]
    assert len(quake) <= 3
    assert max(map(max, quake)) < 300


@pytest.mark.parametrize(("source_count", "story_count"), [(80, 1), (10, 8)])
def test_fragments_of_a_crowd_join_unless_each_outlet_has_many(source_count, story_count):
    pairs = [
        Pair(a, b, PairKind.REPORT, 0.9 if a // 10 == b // 10 else 0.1) for a, b in combinations(range(80), 2)
    ]
    members = {key: Known(key % source_count) for key in range(80)}
    assert len(form_stories_at(members, pairs, THRESHOLD)) == story_count
