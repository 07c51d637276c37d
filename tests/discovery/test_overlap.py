from datetime import timedelta

from aggregator.discovery.overlap import measure_coverage
from tests.support.factory import NOON


def carrying(feed, stories, minutes=0):
    return [(story, feed, NOON + timedelta(minutes=minutes)) for story in stories]


def test_stories_are_a_feeds_own_or_first_or_later():
    feeds = measure_coverage(carrying(1, [1, 2, 3]) + carrying(2, [3, 4], 30) + carrying(3, [3]))
    assert [(each.alone, each.first, each.later) for each in feeds.values()] == [
        (2, 1, 0),
        (1, 0, 1),
        (0, 1, 0),
    ]
    assert (feeds[2].shared, feeds[2].usual_delay) == ({1: 1, 3: 1}, timedelta(minutes=30))
    assert not any(each.spare for each in feeds.values())


def test_of_two_mirrors_only_the_slower_adds_nothing():
    feeds = measure_coverage(carrying(1, range(10), 5) + carrying(2, range(10)))
    assert (feeds[1].spare, feeds[2].spare) == (True, False)


def test_a_feed_stays_if_a_spare_one_depends_on_it():
    section, paper = carrying(1, range(5)), carrying(2, range(200))
    feeds = measure_coverage(section + paper + carrying(3, range(5, 300)))
    assert [key for key, each in feeds.items() if each.spare] == [1]
