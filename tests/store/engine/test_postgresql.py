"""Where PostgreSQL differs from SQLite."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import insert, select

from aggregator.errors import InputError, StorageError
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits, Request
from aggregator.search.query import parse_query
from aggregator.settings import Settings
from aggregator.store.accounts.users import create_user, find_user, list_users
from aggregator.store.engine import database as database_module
from aggregator.store.engine.database import Database
from aggregator.store.engine.migrate import open_database
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.grouping.fingerprints import add_url_rules, list_url_rules
from aggregator.store.reading.search import search
from aggregator.store.reading.views import View, list_stories
from aggregator.store.tables.items import counters
from tests.support.factory import NOON
from tests.support.http import Server
from tests.support.workers import eventually

# PostgreSQL compresses what it indexes, so only text like this finds its limit.
NOISE = "".join(random.Random(1).choices("abcdefghijklmnopqrstuvwxyz0123456789", k=4000))


@pytest.fixture
def other(settings, database):
    """As another process would have it."""
    with closing(Database(settings)) as other:
        yield other


def test_nul_can_be_stored_and_matches_no_other_name(database, make):
    alice = make.user("alice")
    make.item(make.feed(alice, title="Po\0st", folder="To\0wn"), "Fer\0ry strike", "It has\0 ended")

    with database.read() as db:
        assert find_user(db, "ali\0ce") is None
        assert len(search(db, alice.id, parse_query("strike ended\0")).hits) == 1


def test_a_long_address_is_one_feed(make):
    url = f"https://example.org/?q={NOISE}"

    assert make.feed(make.user(), url).feed_id == make.feed(make.user(), url).feed_id


def test_a_long_folder_name_is_one_folder(database, make):
    user = make.user()
    for _ in range(2):
        make.feed(user, folder=NOISE)

    with database.read() as db:
        (folder,) = {each.folder for each in list_subscriptions(db, user.id)}
    assert folder and NOISE.startswith(folder)


def test_a_url_rule_too_long_to_index_does_not_stop_the_rest(database):
    with database.write() as db:
        add_url_rules(db, {("example.org", "query", NOISE), ("example.org", "query", "ref")})

        assert list_url_rules(db) == {("example.org", "query", "ref")}


def test_ids_go_past_32_bits(database, make):
    with database.write() as db:
        db.execute(insert(counters), [{"name": name, "value": 2**31 - 3} for name in ("items", "entries")])
    user = make.user()
    feed = make.feed(user)
    ids = [make.item(feed, text="harbour") for _ in range(5)]

    paged, found, after, place = [], [], None, None
    with database.read() as db:
        for _ in ids:
            (story,), after = list_stories(db, user.id, View(oldest_first=True), after, limit=1)
            (hit,), place = search(db, user.id, parse_query("harbour"), place, limit=1)
            paged.append(story.id)
            found.append(hit.story.id)
    assert paged == sorted(found) == ids and ids[-1] > 2**31


def test_writers_in_different_processes_take_turns(database, other):
    with database.write() as db:
        db.execute(insert(counters).values(name="test", value=0))

    def add_one(through):
        with through.write() as db:
            db.execute(counters.update().values(value=db.scalar(select(counters.c.value)) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, [database, other] * 20))

    with database.read() as db:
        assert db.scalar(select(counters.c.value)) == 40


@pytest.mark.postgresql_only
def test_a_frozen_writer_loses_its_turn_and_its_changes(database, other, monkeypatch):
    with pytest.raises(StorageError), ExitStack() as frozen:
        with monkeypatch.context() as patch:
            patch.setattr(database_module, "_SILENT_WRITER_SECONDS", 1)
            create_user(frozen.enter_context(database.write()), "frozen", NOON)
        with other.write() as db:
            create_user(db, "next", NOON)

    with database.read() as db:
        assert [user.name for user in list_users(db)] == ["next"]


def ask_from_two_processes(databases, behaviour, times, **limits):
    with Server() as server, ThreadPoolExecutor(times) as pool:
        request = Request(server.add("/page", behaviour))
        fetchers = [
            Fetcher(Limits(**limits), is_public=lambda _: True, locks=each.locks) for each in databases
        ]
        list(pool.map(lambda number: fetchers[number % 2].fetch(request), range(times)))


@pytest.mark.postgresql_only
def test_processes_together_keep_the_gap_between_requests_to_a_host(database, other):
    arrivals, began = [], time.monotonic()

    def note(exchange):
        arrivals.append(time.monotonic())
        exchange.send(200)

    ask_from_two_processes([database, other], note, 6, host_gap=0.2)

    # Counted from the start, since a busy machine can deliver two requests close together.
    assert [at - began >= 0.2 * number for number, at in enumerate(sorted(arrivals))] == [True] * 6


@pytest.mark.postgresql_only
def test_processes_together_keep_to_a_hosts_number_of_requests(database, other):
    places, crowded = threading.Semaphore(2), []

    def hold(exchange):
        crowded.append(not places.acquire(blocking=False))
        exchange.pause(0.15)
        places.release()
        exchange.send(200)

    ask_from_two_processes([database, other], hold, 8, per_host=2, host_gap=0)

    assert crowded == [False] * 8


@pytest.mark.postgresql_only
def test_a_shared_lock_ends_with_its_connection_and_a_new_one_is_made(database, other, cluster):
    assert database.locks.try_lock("a")
    assert not database.locks.try_lock("a") and not other.locks.try_lock("a")

    cluster.execute("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'")

    eventually(lambda: other.locks.try_lock("a"))
    assert database.locks.try_lock("b") and not other.locks.try_lock("b")


@pytest.mark.parametrize(
    "address", ["me:hu/sh@localhost/news", "me:h@ush@localhost/news", "me:hush%zz@localhost/", "me:hush@[::1"]
)
def test_a_bad_address_is_explained_without_its_password(address):
    pytest.importorskip("psycopg")
    with pytest.raises(InputError, match="percent-encoded") as refusal:
        Database(Settings(database_url=f"postgresql://{address}"))

    assert "ush" not in str(refusal.value)


def test_a_database_that_cannot_be_used_is_explained(cluster):
    cluster.execute("CREATE ROLE guest LOGIN")
    latin = "TEMPLATE template0 ENCODING LATIN1 LOCALE_PROVIDER libc"
    with cluster.database("") as empty, cluster.database(latin) as narrow:
        for url, cause in [
            (cluster.url("absent", "postgres:hush"), 'database "absent" does not exist'),
            (empty.replace("postgres@", "guest:hush@"), "permission denied"),
            (narrow, "LATIN1"),
        ]:
            with pytest.raises(StorageError, match=cause) as refusal:
                open_database(Settings(database_url=url))
            assert "hush" not in str(refusal.value)
