import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import insert, select, update

from aggregator.clock import utc_now
from aggregator.errors import StorageError
from aggregator.feeds import parsing
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits
from aggregator.library.editing import change_subscription, unsubscribe
from aggregator.polling import ingest, parse_worker
from aggregator.store.engine.leases import add_leases
from aggregator.store.reading.read_state import mark_stories_read, star_entries
from aggregator.store.tables.entries import entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.rules import rules
from tests.support.factory import NOON
from tests.support.http import cut_short, in_turn, redirect, reply, rss, stall

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


@pytest.fixture
def parsed_urls(monkeypatch):
    urls, parse = [], parsing.parse_feed
    monkeypatch.setattr(
        parse_worker, "parse_feed", lambda body, url, kind: urls.append(url) or parse(body, url, kind)
    )
    return urls


def test_a_poll_stores_items_and_leaves_the_feed_until_it_is_due(world):
    feed = world.follow("/a", rss("One", "Two", name="Harbour Times"))

    assert world.poll().added == 2
    assert (world.titles(), world.row(feed).title) == (["One", "Two"], "Harbour Times")
    assert world.poll(NOON + 14 * MINUTE).polled == 0
    assert world.poll(NOON + 17 * MINUTE).polled == 1
    assert world.poll(NOON + 17 * MINUTE, everything=True).polled == 1


def test_a_feed_is_fetched_once_for_all_and_not_at_all_for_nobody(world):
    bob = world.make.user()
    world.follow("/a", rss("One"))
    world.follow("/a", user=bob)
    paused = world.follow("/paused", rss("Two"))
    with world.database.write() as db:
        change_subscription(db, world.user.id, paused.id, NOON, paused=True)

    world.poll(everything=True)

    assert [seen.path for seen in world.server.requests] == ["/a"]
    assert world.titles() == world.titles(bob) == ["One"]


def test_an_unchanged_feed_is_not_parsed_again_and_is_polled_less_often(world, parsed_urls):
    tagged = world.follow("/tagged", reply(rss("One"), etag='"1"', headers={"Last-Modified": "Monday"}))
    world.follow("/plain", rss("Two"))
    world.poll()

    summary = world.poll(NOON + HOUR)

    assert (summary.polled, summary.failed, len(parsed_urls)) == (2, 0, 2)
    asked = world.server.seen("/tagged")[1].headers
    assert (asked["if-none-match"], asked["if-modified-since"]) == ('"1"', "Monday")
    assert (world.row(tagged).succeeded_at, world.row(tagged).interval_seconds) == (NOON + HOUR, 18 * 60)


@pytest.mark.parametrize(
    "behaviour",
    [
        reply(rss("One", channel="<ttl>300</ttl>"), etag='"1"'),
        reply(rss("One"), headers={"Cache-Control": "max-age=18000"}, etag='"1"'),
    ],
    ids=["ttl", "max-age"],
)
def test_the_publishers_hint_holds_after_an_unchanged_poll_too(world, behaviour):
    feed = world.follow("/a", behaviour)

    for at in (NOON, NOON + 6 * HOUR):
        world.poll(at)
        assert at + 5 * HOUR <= world.row(feed).next_poll_at <= at + 5.5 * HOUR


def test_errors_back_off_and_a_success_clears_them(world):
    broken = [reply(status=500), cut_short(rss("One")), reply("<html><p>Hello", etag='"1"')]
    feed = world.follow("/a", in_turn(*broken, reply(rss("One"), etag='"1"')))

    for minutes in (30, 60, 120):
        assert world.poll(everything=True).failed == 1
        assert world.row(feed).error
        assert minutes <= (world.row(feed).next_poll_at - NOON) / MINUTE <= minutes * 1.1
    world.poll(everything=True)

    assert (world.row(feed).error, world.row(feed).failures, world.titles()) == (None, 0, ["One"])


def test_not_modified_is_no_answer_to_a_first_request(world):
    world.follow("/a", reply(status=304))

    assert world.poll().failed == 1


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_obeyed_even_when_all_feeds_are_asked_for(world, status):
    feed = world.follow("/a", in_turn(reply(status=status, headers={"Retry-After": 7200}), reply(rss("One"))))
    world.poll()

    assert world.row(feed).next_poll_at == NOON + 2 * HOUR
    assert world.poll(NOON + HOUR, everything=True).postponed == 1
    assert len(world.server.requests) == 1
    assert world.poll(NOON + 2 * HOUR).added == 1


def test_a_gone_feed_is_retired_with_its_items_until_it_is_asked_for(world):
    feed = world.follow("/a", in_turn(reply(rss("One")), reply(status=410), reply(rss("One", "Two"))))
    world.poll()
    world.poll(everything=True)

    assert world.poll(NOON + 1000 * HOUR, everything=True).polled == 0
    assert (world.row(feed).retired, world.titles()) == (True, ["One"])
    assert world.poll(feed_ids=[feed.feed_id]).added == 1
    assert not world.row(feed).retired


def test_a_feeds_credentials_are_sent(world):
    world.follow("/a", rss("One"), access={"username": "alice", "password": "x", "headers": {"X-Key": "k"}})

    world.poll()

    headers = world.server.requests[0].headers
    assert (headers["authorization"], headers["x-key"]) == ("Basic YWxpY2U6eA==", "k")


def test_a_private_address_is_polled_only_if_allowed(world):
    allowed = world.follow("/a", rss("One"))
    refused = world.make.feed(world.user, world.server.add("/b", rss("Two")))

    world.poll()

    assert world.row(allowed).is_private
    assert "private network" in world.row(refused).error
    assert world.server.seen("/b") == []


@pytest.mark.parametrize(
    ("status", "body", "path"),
    [(301, rss("One"), "/new"), (302, rss("One"), "/old"), (301, "For sale", "/old")],
)
def test_only_a_permanent_redirect_to_a_feed_changes_the_address(world, status, body, path):
    feed = world.follow("/old", redirect(world.server.add("/new", body), status))

    world.poll()

    assert world.row(feed).url == world.server.url(path)
    assert world.row(feed).allow_private


def test_a_public_feed_that_moves_loses_its_leave_to_be_private(world):
    new = f"http://new.example.org:{world.server.port}/new"
    world.server.add("/new", rss("One"))
    feed = world.follow("/old", redirect(new, 301))

    world.poll(fetcher=Fetcher(Limits(), lambda host: ["127.0.0.1"], lambda address: True))

    row = world.row(feed)
    assert (row.url, row.allow_private, row.is_private) == (new, False, False)


def test_moving_to_another_users_feed_neither_repeats_nor_misses_an_item(world):
    bob = world.make.user()
    old = world.follow("/old", rss("Old", "Both"), folder="Mine")
    new = world.follow("/new", rss("Both", "Earlier"), user=bob)
    world.poll()
    with world.database.write() as db:
        own = db.scalars(select(entries.c.id).filter_by(subscription_id=old.id)).all()
        mark_stories_read(db, world.user.id, own, NOON)
    world.server.add("/old", redirect("/new", 301))
    world.server.add("/new", rss("Both", "Earlier", "Later"))

    world.poll(feed_ids=[old.feed_id])
    world.server.add("/new", rss("Both", "Earlier", "Later", "Next"))
    world.poll(everything=True)

    [kept] = world.subscriptions()
    assert (kept.id, kept.feed_id, kept.folder, kept.unread_overall) == (old.id, new.feed_id, "Mine", 3)
    assert world.titles() == ["Both", "Earlier", "Later", "Next", "Old"]
    assert world.titles(bob) == ["Both", "Earlier", "Later", "Next"]
    assert len(world.server.seen("/old")) == 2


def test_following_both_addresses_ends_as_one_subscription(world):
    old = world.follow("/old", redirect("/new", 301), folder="Mine")
    world.follow("/new", rss("One"))

    world.poll()

    [kept] = world.subscriptions()
    assert (kept.url, kept.folder, world.titles()) == (world.server.url("/new"), "Mine", ["One"])
    assert world.row(old) is None


def test_folding_two_subscriptions_keeps_entries_stars_rules_and_counts(world):
    old = world.follow("/old", reply(rss("Old", "Starred"), etag='"1"'))
    world.follow("/new", reply(rss("New"), etag='"1"'))
    world.poll()
    with world.database.write() as db:
        starred = db.scalar(select(entries.c.id).join(items).where(items.c.title == "Starred"))
        star_entries(db, world.user.id, [starred], NOON)
        rule = {"field": "title", "pattern": "sale", "action": "mute", "tag": "", "problem": ""}
        rule |= {"is_regex": False, "negated": False, "user_id": world.user.id, "subscription_id": old.id}
        db.execute(insert(rules), rule)
    world.server.add("/old", redirect("/new", 308))

    world.poll(feed_ids=[old.feed_id])  # not modified, so there is nothing to merge by yet
    world.poll(feed_ids=[old.feed_id])

    [kept] = world.subscriptions()
    assert (kept.unread_in_feed, kept.unread_overall, world.titles()) == (3, 3, ["New", "Old", "Starred"])
    with world.database.read() as db:
        assert db.scalar(select(entries.c.starred_at).filter_by(id=starred)) == NOON
        assert db.scalar(select(rules.c.subscription_id)) == kept.id


def test_a_parser_crash_stops_no_other_feed(world, monkeypatch):
    parse = parsing.parse_feed
    monkeypatch.setattr(
        parse_worker, "parse_feed", lambda body, *rest: 1 / 0 if b"Bad" in body else parse(body, *rest)
    )
    bad = world.follow("/bad", rss("Bad"))
    world.follow("/good", rss("Good"))

    world.poll()

    assert (world.titles(), world.row(bad).error) == (
        ["Good"],
        "The parser failed on this feed (ZeroDivisionError).",
    )


def fail_after_storing(monkeypatch, title, error):
    store = ingest.ingest

    def faulty(db, feed_id, parsed, now):
        stored = store(db, feed_id, parsed, now)
        if parsed.items[0].title == title:
            raise error
        return stored

    monkeypatch.setattr(ingest, "ingest", faulty)


def test_a_feed_that_cannot_be_stored_keeps_no_validator_and_stops_no_other(world, monkeypatch):
    bad = world.follow("/bad", reply(rss("Bad"), etag='"1"'))
    world.follow("/good", rss("Good"))
    with monkeypatch.context() as patch:
        fail_after_storing(patch, "Bad", ValueError())
        summary = world.poll()

    assert (summary.polled, summary.failed, world.titles()) == (2, 1, ["Good"])
    assert "could not be stored" in world.row(bad).error
    world.poll(everything=True)
    assert world.titles() == ["Bad", "Good"]


def test_a_fault_of_the_storage_ends_the_poll_and_spares_the_publishers_for_a_while(world, monkeypatch):
    world.follow("/a", rss("One"))
    world.follow("/b", rss("One"))
    fail_after_storing(monkeypatch, "One", StorageError("disk is full"))

    with pytest.raises(StorageError, match="full"):
        world.poll()

    assert world.poll(NOON + MINUTE).polled == 0


def test_a_feed_removed_or_changed_during_its_poll_is_left_alone(world):
    def meddle(exchange):
        with world.database.write() as db:
            if exchange.path == "/removed":
                unsubscribe(db, world.user.id, removed.id)
            else:
                db.execute(update(feeds).filter_by(id=changed.feed_id).values(access={"username": "alice"}))
        exchange.send(200, rss("One"))

    removed, changed = world.follow("/removed", meddle), world.follow("/changed", meddle)

    assert world.poll().failed == 0
    assert (world.titles(), world.row(changed).next_poll_at) == ([], NOON)


def test_more_hosts_than_are_claimed_at_once_are_all_polled(world):
    world.server.add("/a", rss("One"))
    for number in range(9):
        world.make.feed(world.user, f"http://news{number}.example.org:{world.server.port}/a")
    reports = []

    summary = world.poll(
        fetcher=Fetcher(Limits(concurrency=1), lambda host: ["127.0.0.1"], lambda address: True),
        progress=lambda *report: reports.append(report),
    )

    assert (summary.polled, summary.added, reports[-1]) == (9, 9, (9, 9))


def test_two_polls_at_once_fetch_a_feed_once(world):
    asked, listed, answer = threading.Event(), threading.Event(), threading.Event()
    world.follow("/a", lambda exchange: asked.set() or (answer.wait(20) and exchange.send(200, rss("One"))))

    with ThreadPoolExecutor() as pool:
        first = pool.submit(world.poll)
        assert asked.wait(20)
        assert world.poll().polled == 0
        waiting = pool.submit(world.poll, everything=True, progress=lambda *_: listed.set())
        assert listed.wait(20) and not waiting.done()
        answer.set()

    assert (first.result().added, waiting.result().polled, len(world.server.requests)) == (1, 0, 1)


def test_a_stop_ends_the_poll_and_leaves_the_feed_due(world):
    stop = threading.Event()
    world.follow("/a", in_turn(lambda exchange: stop.set() or stall()(exchange), reply(rss("One"))))

    assert world.poll(stop=stop).polled == 0
    assert world.poll().added == 1


def test_feeds_that_a_dead_process_held_are_parsed_in_another_process(world, parsed_urls):
    world.follow("/a", rss("One"))
    with world.database.write() as db:
        add_leases(db, "a dead holder", ["poll 127.0.0.1"], until=utc_now())

    assert (world.poll().added, parsed_urls) == (1, [])
