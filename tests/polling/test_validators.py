from datetime import timedelta
from email.utils import format_datetime

import pytest

from tests.support.factory import NOON
from tests.support.http import reply, rss

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def never_modified(body, headers):
    def behave(exchange):
        is_conditional = exchange.headers["If-Modified-Since"] or exchange.headers["If-None-Match"]
        exchange.send(*((304, b"") if is_conditional else (200, body)), headers)

    return behave


@pytest.mark.parametrize("date", ["Thu, 01 Jan 1970 00:00:00 GMT", "Sat, 01 Jan 2050 00:00:00 GMT"])
def test_an_absurd_date_is_not_sent_back(world, date):
    world.follow("/a", never_modified(rss("One"), {"Last-Modified": date}))
    world.poll()
    world.server.add("/a", never_modified(rss("One", "Two"), {"Last-Modified": date}))

    assert world.poll(NOON + HOUR).added == 1


@pytest.mark.parametrize("headers", [{"Last-Modified": format_datetime(NOON - DAY)}, {"ETag": '"1"'}])
def test_a_validator_that_never_changes_is_found_out_within_a_day_and_not_used_again(world, headers):
    world.follow("/a", never_modified(rss("One"), headers))
    world.poll()
    world.server.add("/a", never_modified(rss("One", "Two"), headers))

    assert (world.poll(NOON + HOUR).added, world.poll(NOON + DAY).added) == (0, 1)
    world.server.add("/a", never_modified(rss("One", "Two", "Three"), headers))
    assert world.poll(NOON + DAY + HOUR).added == 1


def test_a_server_that_answers_304_to_any_validator_is_found_out_by_its_items_dates(world):
    world.follow("/a", never_modified(rss("One"), {"ETag": '"1"'}))
    world.poll()
    dated = f"<item><title>Two</title><pubDate>{format_datetime(NOON + 6 * HOUR)}</pubDate></item>"
    world.server.add("/a", never_modified(rss("One", channel=dated), {"ETag": '"2"'}))

    for hours in (12, 24, 25):
        world.poll(NOON + hours * HOUR)

    assert ["if-none-match" in seen.headers for seen in world.server.requests] == [False, True, False, False]


def test_an_honest_validator_is_left_out_once_a_day_and_trusted_still(world):
    world.follow("/a", reply(rss("One"), etag='"1"'))
    for hours in (0, 12):
        world.poll(NOON + hours * HOUR)
    world.server.add("/a", reply(rss("One", "Two"), etag='"2"'))
    for hours in (24, 36):
        world.poll(NOON + hours * HOUR)

    assert [seen.headers.get("if-none-match") for seen in world.server.requests] == [None, '"1"', None, '"2"']
