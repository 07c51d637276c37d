"""Writers that run side by side on PostgreSQL."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from threading import Event

import pytest

from aggregator.crawling.link_graph import update_link_graph
from aggregator.errors import StorageError
from aggregator.polling.ingest import ingest
from aggregator.polling.poll import poll_feeds
from aggregator.search.rules import Action, Condition, Field, Rule
from aggregator.store.engine import database as database_module
from aggregator.store.engine.database import Database
from aggregator.store.engine.shares import of_feeds, of_leases, of_users
from aggregator.store.outputs.new_entries import entry_ids_after
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.reading.rules import save_rule
from aggregator.stories.group import group_items
from tests.support.factory import NOON
from tests.support.feeds import parse, rss
from tests.support.newsroom import COMMON_WORD, Newsroom
from tests.support.workers import eventually, on_host

pytestmark = pytest.mark.postgresql_only

WAITING = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
WRONG_COUNTS = """
    SELECT id FROM subscriptions s WHERE (unread_in_feed, unread_overall) != (
        SELECT count(*) FILTER (WHERE heads > 0), count(*) FILTER (WHERE heads = 3)
        FROM entries WHERE subscription_id = s.id AND story_unread)"""
BROKEN_STORIES = """
    SELECT story_id FROM entries GROUP BY story_id
    HAVING min(id) != story_id OR count(*) FILTER (WHERE heads = 3) != 1 OR count(DISTINCT topic_id) != 1
        OR NOT bool_and(linked AND topic_judged) OR bool_or(story_unread) AND count(read_at) > 0"""


@pytest.fixture
def query(cluster, postgresql_url):
    return partial(cluster.execute, url=postgresql_url)


@pytest.fixture
def other(settings, database):
    with closing(Database(settings)) as other:
        yield other


def store(db, feed, title):
    ingest(db, feed.feed_id, parse(rss(f"<title>{title}</title>")), NOON)


def test_only_writers_of_the_same_share_wait_for_each_other(database, other, make, monkeypatch):
    alice, bob = make.user(), make.user()
    first, second = make.feed(alice).feed_id, make.feed(bob).feed_id
    shares = [of_users(alice.id), of_users(bob.id), of_feeds([first]), of_feeds([second]), of_leases(), None]
    monkeypatch.setattr(database_module, "BUSY_SECONDS", 0.02)

    def gets_a_turn(share):
        try:
            with other.write(share):
                return True
        except StorageError:
            return False

    for held in shares:
        with database.write(held):
            turns = list(map(gets_a_turn, shares))
        assert turns == [held is not None and share is not None and share is not held for share in shares]


def test_a_feed_that_overtakes_another_hides_nothing_from_an_app_or_the_link_graph(
    database, other, make, query
):
    alice = make.user()
    slow, quick = make.feed(alice), make.feed(alice)

    with ThreadPoolExecutor(1) as pool, database.write(of_feeds([slow.feed_id])) as unfinished:
        store(unfinished, slow, "Begun first")
        with other.write(of_feeds([quick.feed_id])) as db:
            store(db, quick, "Finished first")
        ((synced,),) = query("SELECT id FROM entries")
        graphing = pool.submit(update_link_graph, other)
        eventually(lambda: graphing.done() or query(WAITING))

    assert query("SELECT title FROM items ORDER BY id") == [("Begun first",), ("Finished first",)]
    assert len(query(f"SELECT 1 FROM entries WHERE id > {synced}")) == 1
    assert graphing.result() == 2


def test_a_feed_waits_for_a_subscriber_who_is_being_written(database, other, make, query):
    alice = make.user()
    feed = make.feed(alice)

    def poll():
        with other.write(of_feeds([feed.feed_id])) as db:
            store(db, feed, "Ferry strike")

    with ThreadPoolExecutor(1) as pool, database.write(of_users(alice.id)):
        polling = pool.submit(poll)
        eventually(lambda: polling.done() or query(WAITING))
        assert query("SELECT id FROM entries") == []

    polling.result()
    assert len(query("SELECT id FROM entries")) == 1


def test_a_feed_that_fails_leaves_nothing_and_its_ids_are_not_used_again(database, make, query):
    feed = make.feed(make.user())
    with pytest.raises(ZeroDivisionError), database.write(of_feeds([feed.feed_id])) as db:
        store(db, feed, "Ferry strike")
        raise ZeroDivisionError
    with database.write(of_feeds([feed.feed_id])) as db:
        store(db, feed, "Ferry strike")

    assert query("SELECT item_id FROM entries") == query("SELECT id FROM items") == [(2,)]


def test_polls_grouping_and_marks_at_once_lose_and_double_nothing(settings, database, make, query, caplog):
    users, polled = [make.user() for _ in range(3)], Event()

    def poll(host, through, feed_ids):
        assert not poll_feeds(through, on_host(settings, host), feed_ids=feed_ids, clock=lambda: NOON).failed

    def group(host, through):
        while not polled.wait(0.05):
            group_items(through, on_host(settings, host))

    def sync_and_mark(user, through):
        """As an app does, it asks only for ids above the last that it has."""
        rng, synced, marked, is_last = random.Random(user.id), [], [], False
        while not is_last:
            is_last = polled.wait(0.05)
            with through.read() as db:
                new = entry_ids_after(db, user.id, max(synced, default=0), 1000)
            synced += new
            for entry_id in rng.sample(new, len(new) // 3):
                with through.write(of_users(user.id)) as db:
                    mark_stories_read(db, user.id, [entry_id], NOON)
                marked.append(entry_id)
        return synced, marked

    with ExitStack() as stack:
        newsroom = stack.enter_context(Newsroom(feeds=4, seed=1))
        feeds = [make.feed(user, url, allow_private=True) for url in newsroom.urls for user in users]
        feed_ids = sorted({feed.feed_id for feed in feeds})
        with database.write() as db:
            save_rule(db, users[0].id, Rule(Condition(Field.TEXT, COMMON_WORD), Action.STAR))
        hosts = {name: stack.enter_context(closing(Database(settings))) for name in "ab"}
        pool = stack.enter_context(ThreadPoolExecutor(7))
        stack.callback(polled.set)
        apps = {user.id: pool.submit(sync_and_mark, user, database) for user in users}
        groupers = [pool.submit(group, *host) for host in hosts.items()]
        for _ in range(4):
            newsroom.publish(3)
            list(pool.map(poll, hosts, hosts.values(), [feed_ids[:2], feed_ids[2:]]))
    for grouper in groupers:
        grouper.result()
    group_items(database, settings)

    for user_id, app in apps.items():
        synced, marked = app.result()
        own = f"FROM entries e JOIN items i ON i.id = item_id WHERE user_id = {user_id}"
        assert sorted(url for (url,) in query(f"SELECT url {own}")) == sorted(newsroom.published)
        assert synced == [key for (key,) in query(f"SELECT e.id {own} ORDER BY e.id")]
        assert set(marked) <= {key for (key,) in query(f"SELECT e.id {own} AND read_at IS NOT NULL")}
    assert len(query("SELECT 1 FROM entries WHERE starred_at IS NOT NULL")) == len(newsroom.published)
    assert query("SELECT 1 FROM entries WHERE story_id != id")
    assert query(WRONG_COUNTS) == query(BROKEN_STORIES) == caplog.records == []
