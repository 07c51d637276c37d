from datetime import timedelta
from math import ceil

import pytest

from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits
from tests.support.factory import NOON
from tests.support.http import Server, redirect, reply, rss

SECOND, MINUTE, HOUR = timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1)


class Rationed:
    """Serves one request in each period, by a clock that the test moves."""

    def __init__(self, period, says_when):
        self.period, self.says_when = period, says_when
        self.now = self.free_at = NOON
        self.refused = 0

    def __call__(self, exchange):
        if self.now >= self.free_at:
            self.free_at = self.now + self.period
            exchange.send(200, rss(exchange.path))
        else:
            self.refused += 1
            wait = ceil((self.free_at - self.now) / SECOND)
            exchange.send(429, b"", {"Retry-After": wait} if self.says_when else {})


@pytest.mark.sqlite_only
@pytest.mark.parametrize(("period", "says_when", "refusals"), [(1, True, 1), (1, False, 1), (3, False, 3)])
def test_twelve_feeds_all_arrive_from_a_server_that_rations_requests(world, period, says_when, refusals):
    server, fetcher = Rationed(period * MINUTE, says_when), Fetcher(Limits(per_host=1))
    for number in range(12):
        world.follow(f"/r/{number}", server)

    while len(world.titles()) < 12 and server.now < NOON + 40 * period * MINUTE:
        world.poll(server.now, fetcher=fetcher)
        server.now += 30 * SECOND

    assert (len(world.titles()), server.refused) == (12, refusals)


def test_a_429_stops_requests_that_wait_for_their_turn_and_holds_across_polls(world):
    world.server.add("/a", reply(status=429, headers={"Retry-After": 7200}))
    feeds = [world.follow(f"/a?{number}") for number in range(12)]
    with Server() as other:
        world.make.feed(world.user, other.add("/b", rss("One")), allow_private=True)
        first = world.poll(fetcher=Fetcher(Limits(host_gap=1), is_public=lambda address: True))
        later = world.poll(NOON + HOUR, everything=True)

    assert (first.added, first.failed, first.postponed, later.polled, later.postponed) == (1, 1, 11, 1, 12)
    assert len(world.server.requests) == sum(bool(world.row(feed).error) for feed in feeds) == 1


def test_a_server_that_has_rested_is_asked_at_the_usual_pace(world):
    world.follow("/a", reply(status=429))
    world.poll()
    for path in ("/a", "/b", "/c"):
        world.follow(path, rss(path))

    assert world.poll(NOON + 15 * MINUTE).added == 3


def test_a_429_from_where_a_feed_redirects_holds_that_feed_alone(world):
    with Server() as other:
        world.follow("/a", redirect(other.add("/busy", reply(status=429))))
        world.poll()
    world.follow("/b", rss("One"))

    assert world.poll().added == 1
