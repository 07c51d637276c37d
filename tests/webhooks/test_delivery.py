from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
import standardwebhooks

from aggregator.clock import utc_now
from aggregator.search.rules import Condition, Field
from aggregator.settings import FetchSettings
from aggregator.store.grouping.members import mark_placed
from aggregator.store.outputs.webhooks import create_webhook, list_webhooks
from aggregator.store.topics.queue import mark_judged
from aggregator.webhooks.calling import send_ping
from aggregator.webhooks.delivery import RETRY_DELAYS, call_webhooks
from aggregator.webhooks.messages import TIMEOUT_SECONDS
from tests.support.http import Server, in_turn, reply
from tests.support.web import serving


@pytest.fixture
def receiver():
    with Server() as server:
        server.add("/hook", reply(status=200))
        yield server


@pytest.fixture
def alice(make):
    return make.user("alice", is_admin=True)


def hook_up(database, user, receiver, pattern="", by_topic=False):
    with database.write() as db:
        return create_webhook(db, user.id, receiver.url("/hook"), Condition(Field.TITLE, pattern), by_topic)


def state(database, user):
    with database.read() as db:
        return list_webhooks(db, user.id)[0]


def verified(webhook, seen):
    return standardwebhooks.Webhook(webhook.secret).verify(seen.body, seen.headers)


def test_matching_story_is_announced_once_and_signed(database, settings, make, alice, receiver):
    feed = make.feed(alice)
    older = make.item(feed, "Harbour of old")
    webhook = hook_up(database, alice, receiver, "harbour")
    reports = [make.item(feed, "New quay"), make.item(feed, "Harbour opens")]
    make.story(alice, *reports)
    make.item(feed, "Goal")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: call_webhooks(database, settings, utc_now()), range(3)))

    make.story(alice, older, *reports, make.item(feed, "Harbour again"))
    call_webhooks(database, settings, utc_now())

    (seen,) = receiver.requests
    event = verified(webhook, seen)
    assert (event["type"], event["data"]["title"]) == ("story.new", "Harbour opens")
    assert [item["id"] for item in event["data"]["items"]] == reports[1:]
    assert {item["source"] for item in event["data"]["items"]} == {"paper1.example.org"}


def test_entry_waits_until_it_is_grouped(database, settings, make, alice, receiver):
    hook_up(database, alice, receiver)
    entry = make.item(make.feed(alice), published=utc_now())
    call_webhooks(database, settings, utc_now())
    assert receiver.requests == []

    with database.write() as db:
        mark_placed(db, [entry])
    call_webhooks(database, settings, utc_now())
    assert receiver.requests == []  # its topic may be a muted one

    with database.write() as db:
        mark_judged(db, [entry])
    call_webhooks(database, settings, utc_now())
    assert len(receiver.requests) == 1


def test_failed_call_is_repeated_and_holds_no_other_up_for_long(database, settings, make, alice, receiver):
    receiver.add("/hook", in_turn(reply(status=500), reply(status=500), reply(status=200)))
    hook_up(database, alice, receiver)
    feed, now = make.feed(alice), utc_now()
    make.item(feed), make.item(feed)

    call_webhooks(database, settings, now)
    call_webhooks(database, settings, now + timedelta(seconds=5))
    assert len(receiver.requests) == 1 and "500" in state(database, alice).problem

    for minutes in (3, 6, 12):
        call_webhooks(database, settings, now + timedelta(minutes=minutes))
    first, second, other, third = ((seen.headers["webhook-id"], seen.body) for seen in receiver.requests)
    assert first == second == third != other
    assert (state(database, alice).problem, state(database, alice).waiting) == ("", 0)


def test_call_is_given_up_in_the_end(database, settings, make, alice, receiver):
    receiver.add("/hook", reply(status=500))
    hook_up(database, alice, receiver)
    make.item(make.feed(alice))

    for days in range(0, 20, 2):
        call_webhooks(database, settings, utc_now() + timedelta(days=days))

    assert len(receiver.requests) == len(RETRY_DELAYS) + 1


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_holds_back_later_stories_too(database, settings, make, alice, receiver, status):
    receiver.add("/hook", in_turn(reply(status=status, headers={"Retry-After": "7200"}), reply(status=200)))
    hook_up(database, alice, receiver)
    feed, now, calls = make.feed(alice), utc_now(), []

    for minutes in (0, 119, 122):
        make.item(feed)
        call_webhooks(database, settings, now + timedelta(minutes=minutes))
        calls.append(len(receiver.requests))

    assert calls == [1, 1, 4]


def test_gone_receiver_is_left_alone_until_a_test_succeeds(database, settings, make, alice, receiver):
    receiver.add("/hook", in_turn(reply(status=410), reply(status=200)))
    webhook, feed = hook_up(database, alice, receiver), make.feed(alice)
    for days in range(3):
        make.item(feed), make.item(feed)
        call_webhooks(database, settings, utc_now() + timedelta(days=days))
    assert len(receiver.requests) == 1 and "410" in state(database, alice).problem

    assert send_ping(database, settings, alice, webhook.id, utc_now()) == ""
    make.item(feed, "Back again")
    call_webhooks(database, settings, utc_now())

    assert [verified(webhook, seen)["data"]["title"] for seen in receiver.requests[2:]] == ["Back again"]


def test_receiver_gets_as_long_as_the_specification_advises(database, settings, alice, receiver):
    def slowly(exchange):
        exchange.pause(0.3)
        exchange.send(200)

    receiver.add("/hook", slowly)
    hasty = settings.model_copy(update={"fetch": FetchSettings(timeout_seconds=0.1)})

    assert send_ping(database, hasty, alice, hook_up(database, alice, receiver).id, utc_now()) == ""
    assert 15 <= TIMEOUT_SECONDS <= 30


def test_page_tells_how_the_last_call_went(database, settings, make, alice, receiver):
    receiver.add("/hook", in_turn(reply(status=500), reply(status=200)))
    webhook = hook_up(database, alice, receiver)
    make.item(make.feed(alice))
    call_webhooks(database, settings, utc_now())
    with serving(settings, database) as site:
        failing = site.client().get("/settings/outputs").text
        mended = site.client().submit(f"/settings/outputs/webhooks/{webhook.id}/test", follow=True).text

    assert "<dd>Failed " in failing and "<dd>Failed " not in mended
    assert "None yet" not in failing + mended


def test_only_an_administrator_reaches_a_private_address(database, settings, make, receiver):
    bob = make.user("bob")
    hook_up(database, bob, receiver)
    make.item(make.feed(bob))

    call_webhooks(database, settings, utc_now())

    assert receiver.requests == [] and "private" in state(database, bob).problem


def test_webhook_is_added_tested_and_deleted_in_the_settings(database, settings, alice, receiver):
    path = "/settings/outputs/webhooks"
    with serving(settings, database) as site:
        client = site.client()
        assert client.submit(path, url="file:///hook").status_code == 400
        assert client.submit(path, url=receiver.url("/hook"), pattern="(", is_regex=True).status_code == 400
        page = client.submit(path, follow=True, url=receiver.url("/hook"), pattern="harbour").text
        webhook = state(database, alice)

        client.submit(f"{path}/{webhook.id}/test")
        assert webhook.secret in page and verified(webhook, receiver.requests[0])["type"] == "ping"

        assert webhook.secret not in client.submit(f"{path}/{webhook.id}/delete", follow=True).text


def test_a_call_waits_for_room_at_a_host_that_another_process_is_using(
    database, settings, make, alice, receiver
):
    hook_up(database, alice, receiver)
    make.item(make.feed(alice))
    places = [f"request {number} 127.0.0.1" for number in range(settings.fetch.per_host)]
    assert all(map(database.locks.try_lock, places))
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(call_webhooks, database, settings, utc_now())
        wait([call], timeout=0.5)
        made_early = len(receiver.requests)
        database.locks.unlock(places[0])
    assert (made_early, len(receiver.requests)) == (0, 1)


def test_by_topic_one_call_holds_the_new_stories_that_match(database, settings, make, alice, receiver):
    webhook, feed = hook_up(database, alice, receiver, "quake", by_topic=True), make.feed(alice)
    topic = make.topic(alice, *(make.item(feed, title) for title in ("Quake hits", "Quake toll", "Secret")))
    call_webhooks(database, settings, utc_now())
    make.topic(alice, topic, make.item(feed, "Quake aid"))
    call_webhooks(database, settings, utc_now())

    events = [verified(webhook, seen) for seen in receiver.requests]
    assert [(each["type"], [story["title"] for story in each["data"]["stories"]]) for each in events] == [
        ("topic.new", ["Quake toll", "Quake hits"]),
        ("topic.updated", ["Quake aid"]),
    ]
    assert {each["data"]["id"] for each in events} == {topic}
    assert not any(b"Secret" in seen.body for seen in receiver.requests)
