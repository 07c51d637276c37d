import json
from datetime import timedelta

import pytest

from aggregator.errors import InputError, NotFoundError
from aggregator.reading.rules import apply_to_stored
from aggregator.reading.starring import star_by_hand
from aggregator.search.rules import Action, Condition, Field, Rule
from aggregator.store.outputs.destinations import create_destination, get_destination
from aggregator.store.outputs.webhooks import webhooks_with_work
from aggregator.store.reading.read_state import star_entries, unstar_entries
from aggregator.store.reading.rules import list_rules, save_rule
from aggregator.values.destinations import Choices, Kind
from aggregator.webhooks.delivery import RETRY_DELAYS, call_webhooks
from aggregator.webhooks.destinations import connecting
from aggregator.webhooks.destinations.links import discard_links
from aggregator.webhooks.destinations.saving import save_now
from tests.support.factory import NOON
from tests.support.http import redirect, reply, reset
from tests.support.services import CREDENTIALS, SECRET, service

LATER = NOON + timedelta(hours=1)  # nothing waits any longer to be grouped
each_service = pytest.mark.parametrize("kind", CREDENTIALS)


class Desk:
    """A user with one feed, connected to one service."""

    def __init__(self, database, settings, make, kind, server, is_admin=True, **wrong):
        self.database, self.settings, self.make, self.server = database, settings, make, server
        self.user = make.user(is_admin=is_admin)
        self.feed = make.feed(self.user)
        secret, choices = json.dumps(CREDENTIALS[kind] | wrong), Choices("Shelf", "news, long", on_star=True)
        with database.write() as db:
            self.id = create_destination(db, self.user.id, Kind(kind), server.base, secret, choices)

    @property
    def state(self):
        with self.database.read() as db:
            return get_destination(db, self.user.id, self.id)

    def save(self, entry):
        return save_now(self.database, self.settings, self.user, entry, None, LATER)

    def run(self, after=timedelta(0)):
        call_webhooks(self.database, self.settings, LATER + after)
        return [each["title"] for each in self.server.saved]

    def try_out(self):
        return connecting.try_out(self.database, self.settings, self.user, self.id, LATER)


@pytest.fixture
def kind():
    return "readeck"


@pytest.fixture
def connect(database, settings, make, kind):
    with service(kind) as server:
        yield lambda **options: Desk(database, settings, make, kind, server, **options)


@each_service
@pytest.mark.sqlite_only
def test_link_is_saved_once(connect, make, kind):
    desk, url = connect(), "https://paper.example.org/a?b=1&c=é#d"
    entry = make.item(desk.feed, "Quay & “harbour”", url=url)

    assert desk.try_out() == ""
    assert [desk.save(entry).notice for _ in range(2)] == ["Saved to Shelf.", "Already saved to Shelf."]

    more = {
        "wallabag": {"tags": "news,long"},
        "readeck": {"labels": ["news", "long"]},
        "linkding": {"tag_names": ["news", "long"], "unread": True},
    }
    assert desk.server.saved == [{"url": url, "title": "Quay & “harbour”", **more.get(kind, {})}]


@each_service
@pytest.mark.sqlite_only
def test_failure_names_its_cause_and_loses_nothing(connect, make):
    desk = connect()
    entry, working = make.item(desk.feed, "Quay"), dict(desk.server.routes)
    for behaviour, cause in [
        (reply(f"<html>{SECRET}</html>"), "not one that"),
        (reply(SECRET, 500), "has a fault"),
        (reply(status=410), "HTTP 410"),
        (redirect("/sign-in"), "redirects"),
        (reset(), "connection"),
    ]:
        desk.server.routes.update(dict.fromkeys(working, behaviour))
        assert cause in desk.try_out()
        outcome = desk.save(entry)
        assert outcome.failed and cause in outcome.notice and SECRET not in outcome.notice
    assert desk.server.seen("/sign-in") == []

    desk.server.routes.update(working)
    assert desk.run(timedelta(days=1)) == ["Quay"]
    assert (desk.state.problem, desk.state.waiting) == ("", 0)


@each_service
@pytest.mark.sqlite_only
def test_links_wait_for_the_right_credentials(connect, make, database, kind):
    desk = connect(**{"token" if "token" in CREDENTIALS[kind] else "password": "wrong"})
    assert f"{kind.title()} refused the" in desk.save(make.item(desk.feed, "Quay")).notice
    desk.run(timedelta(minutes=50))
    assert len(desk.server.requests) == 1

    with database.write() as db:
        connecting.update_webhook(db, desk.id, secret=json.dumps(CREDENTIALS[kind]))
    assert desk.try_out() == ""
    assert desk.run() == ["Quay"]


@each_service
@pytest.mark.sqlite_only
def test_only_an_administrator_reaches_a_private_address(connect, make):
    desk = connect(is_admin=False)

    assert "private network" in desk.try_out()
    assert "private network" in desk.save(make.item(desk.feed)).notice
    assert desk.server.requests == []


@pytest.mark.parametrize("kind", ["linkding"])
def test_linkding_keeps_the_notes_of_a_bookmark_that_it_has(connect, make):
    desk, own = connect(), {"url": "https://paper.example.org/a", "title": "Mine", "notes": "Keep"}
    desk.server.saved.append(dict(own))

    assert not desk.save(make.item(desk.feed, url=own["url"])).failed
    assert not desk.save(make.item(desk.feed, "Long " * 200)).failed
    assert desk.server.saved[0] == own


def test_link_outlasts_the_retries_until_it_is_discarded(connect, make, database):
    desk = connect()
    entry, working = make.item(desk.feed, "Quay"), desk.server.routes["/api/bookmarks"]
    desk.server.add("/api/bookmarks", reply(status=429, headers={"Retry-After": 7200}))
    desk.save(entry)
    desk.run(timedelta(hours=1))
    assert len(desk.server.requests) == 1
    for day in range(1, len(RETRY_DELAYS) + 3):
        desk.run(timedelta(days=2 * day))
    assert desk.state.waiting == 1

    with database.write() as db:
        discard_links(db, desk.state)
    desk.server.add("/api/bookmarks", working)
    assert desk.run(timedelta(days=99)) == []
    assert desk.save(entry).notice == "Saved to Shelf."


def test_only_a_new_star_of_the_readers_own_saves(connect, make, database):
    desk = connect()
    kept, slip, imported = (make.item(desk.feed, title) for title in ("Kept", "Slip", "Imported"))
    with database.write() as db:
        star_entries(db, desk.user.id, [imported], NOON)
        star_by_hand(db, desk.user.id, [kept, slip, imported], NOON)
        unstar_entries(db, desk.user.id, [slip])

    assert desk.run() == ["Kept"]
    with database.read() as db:
        assert webhooks_with_work(db, LATER) == []


def test_rule_saves_a_story_once_and_stops_with_its_service(connect, make, database):
    desk, other = connect(), connect()
    wish = Rule(Condition(Field.TITLE, "harbour"), Action.SEND, destination_id=desk.id)
    with pytest.raises(NotFoundError), database.write() as db:
        save_rule(db, other.user.id, wish)
    with database.write() as db:
        rule = save_rule(db, desk.user.id, wish)
    reports = [make.item(desk.feed, title) for title in ("Quay", "Harbour opens", "Harbour open")]
    apply_to_stored(database, desk.user.id, rule, NOON)
    assert desk.run(NOON - LATER) == []  # not yet grouped

    make.story(desk.user, *reports)
    assert desk.run() == ["Harbour opens"]
    make.story(desk.user, *reports, make.item(desk.feed, "Harbour again"))
    apply_to_stored(database, desk.user.id, rule, NOON)
    assert desk.run() == ["Harbour opens"]

    with database.write() as db:
        connecting.disconnect(db, desk.state)
        assert "Shelf is disconnected" in list_rules(db, desk.user.id)[0].problem


def test_secret_is_kept_only_for_the_same_server(connect, database):
    desk = connect()

    assert not connecting.change(database, desk.state, f"{desk.server.base}/api/", {}, Choices(), NOON)
    assert (desk.state.choices.name, desk.try_out()) == ("Readeck", "")
    for address, given, cause in [
        ("https://elsewhere.example.org", {}, "API token"),
        ("https://zoe:word@elsewhere.example.org", {"token": "a"}, "Give the address"),
        ("ftp://elsewhere.example.org", {"token": "a"}, "Give the address"),
        (desk.server.base, {"token": "a\r\nb"}, "one line"),
    ]:
        with pytest.raises(InputError, match=cause):
            connecting.change(database, desk.state, address, given, Choices(), NOON)
