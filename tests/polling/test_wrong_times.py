from datetime import timedelta

import pytest

from tests.support.factory import NOON
from tests.support.http import in_turn, reply, rss

HOUR = timedelta(hours=1)


@pytest.mark.parametrize("ahead", [365 * 24 * HOUR, 3 * HOUR], ids=["a year", "hours"])
@pytest.mark.parametrize("status", [200, 429])
def test_a_poll_by_a_clock_that_ran_ahead_stalls_nothing(world, ahead, status):
    first = reply(rss("One"), status, {"Retry-After": 600})
    world.follow("/a", in_turn(first, reply(rss("One", "Two"))))
    world.poll(NOON + ahead)

    world.poll()

    assert world.titles() == ["One", "Two"]
    assert world.poll().polled == 0


def test_a_week_that_the_server_asked_for_is_no_wrong_time(world):
    world.follow("/a", reply(status=503, headers={"Retry-After": 7 * 86_400}))
    world.poll()

    assert world.poll(NOON + HOUR).polled == 0


def test_a_thirty_day_max_age_keeps_within_the_longest_interval(world):
    feed = world.follow("/a", reply(rss("One"), headers={"Cache-Control": "max-age=2592000"}))
    world.poll()

    assert world.row(feed).next_poll_at <= NOON + 6 * HOUR
