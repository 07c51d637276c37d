"""What a running server does all day: a few new items into a full window. Times are the processor's."""

import os
import random
from collections.abc import Iterator
from contextlib import closing
from statistics import median

from aggregator.clock import utc_now
from aggregator.feeds.opml import ListedFeed, write_opml
from aggregator.library.subscribe import import_feeds
from aggregator.settings import Settings
from aggregator.store.accounts.users import create_user
from aggregator.store.engine.migrate import open_database
from comparison.bench import ITEMS, Bench, Feeds
from comparison.programs import Aggregator, run
from comparison.results import Row, compared

_NEW_ITEMS = 100
_USERS, _SHARED_FEEDS, _FOLLOWED = 100, 1000, 900


def steady(bench: Bench) -> Iterator[Row]:
    with bench.feed_server(2 * ITEMS) as feeds:
        ours = bench.ours(feeds)
        ours.poll(feeds.items, group=False)
        first = _seconds(ours, "poll")  # no feed is due, so it only groups
        times = []
        for _ in range(bench.repeats):
            feeds = feeds.publish(_NEW_ITEMS)
            times.append((_seconds(ours, "poll", "--all", "--no-group"), _seconds(ours, "poll")))
            ours.expect_grouped(feeds.items)
    whole, grouping = median(map(sum, times)), median(grouping for _, grouping in times)
    yield compared("Steady poll, 100 items into 20,000", whole, first, "first grouping", "CPU s", 0.03)
    yield compared("Its grouping alone", grouping, first, "first grouping", "CPU s", 0.03)


def users(bench: Bench) -> Iterator[Row]:
    with bench.feed_server(1, feeds=_SHARED_FEEDS) as feeds:
        one, many = bench.ours(feeds), bench.ours(feeds)
        _add_users(many, feeds)
        for ours in (one, many):
            run(ours.line("poll", "--all"))
        feeds = feeds.publish(_NEW_ITEMS)
        seconds = [_seconds(ours, "poll", "--all") for ours in (many, one)]
    for ours in (one, many):
        ours.expect_grouped(feeds.items)
    yield compared("Steady poll of 1,000 feeds, 100 users", *seconds, "one user", "CPU s", 5)


def _add_users(ours: Aggregator, feeds: Feeds) -> None:
    with closing(open_database(Settings(data_dir=ours.folder))) as database:
        for number in range(1, _USERS):
            with database.write() as db:
                user = create_user(db, f"reader{number}", utc_now(), is_admin=True)
            followed = random.Random(number).sample(feeds.urls, _FOLLOWED)
            import_feeds(database, user, write_opml(map(ListedFeed, followed)).encode(), utc_now())


def _seconds(ours: Aggregator, *arguments: str) -> float:
    before = os.times()
    run(ours.line(*arguments))
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system
