import json
from base64 import urlsafe_b64encode
from dataclasses import replace
from datetime import timedelta
from urllib.parse import quote

import pytest

from aggregator.clock import utc_now
from aggregator.digest.selection import select_edition
from aggregator.errors import InputError
from aggregator.feeds.document import ParsedFeed
from aggregator.library.access import feed_of
from aggregator.library.editing import unsubscribe
from aggregator.library.moving import greader, miniflux
from aggregator.library.moving.progress import latest_progress
from aggregator.library.moving.run import begin_move
from aggregator.polling.ingest import ingest
from aggregator.processes.leases import TERM
from aggregator.search.rules import Condition, Field
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.items.items import load_bodies
from aggregator.store.outputs.digests import Digest, Plan
from aggregator.store.outputs.webhooks import create_webhook
from aggregator.store.reading.read_state import mark_stories_unread, unstar_entries
from aggregator.store.reading.rules import list_rules
from aggregator.store.reading.stories import every_entry
from aggregator.store.reading.tags import tags_of
from aggregator.store.tables import whole_schema
from aggregator.values import FeedItem
from aggregator.values.moving import ReaderKind
from aggregator.webhooks.delivery import call_webhooks
from tests.support.factory import NOON
from tests.support.http import in_turn, reply
from tests.support.other_readers import API_KEY, PASSWORD, FreshRss, Miniflux

POST, TIMES = "https://post.example.org/feed", "https://times.example.org/feed"
HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True)
def _short_pages(monkeypatch):
    for client in (miniflux, greader):
        monkeypatch.setattr(client, "PAGE_SIZE", 2)


@pytest.fixture(params=[Miniflux, FreshRss])
def other(request):
    with request.param() as reader:
        post, times = reader.feed(POST, "Post & Mail"), reader.feed(TIMES, "Times", folder="World")
        reader.item(post, "Tides <and> moons & stars", NOON - 5 * HOUR, starred=True)
        reader.item(post, "Old quay", NOON - 4 * HOUR)
        reader.item(post, "New quay", NOON - 3 * HOUR, read=False)
        reader.item(post, "Ferry late", NOON - 2 * HOUR, read=False, starred=True)
        reader.item(times, "Old quay", NOON - 4 * HOUR, url=reader.items[1].url, read=False)
        yield reader


only_miniflux = pytest.mark.parametrize("other", [Miniflux], indirect=True)
only_freshrss = pytest.mark.parametrize("other", [FreshRss], indirect=True)


class Mover:
    def __init__(self, database, settings, user, other):
        self.database, self.settings, self.user, self.other = database, settings, user, other

    def __call__(self, afresh=False, **login):
        begin_move(self.database, self.settings, self.user, self.other.login(**login), afresh=afresh).finish()
        return self.ask(latest_progress, utc_now())

    def ask(self, function, *arguments):
        with self.database.read() as db:
            return function(db, self.user.id, *arguments)

    def entries(self):
        return self.ask(lambda db, user_id: [each for batch in every_entry(db, user_id) for each in batch])

    def entry(self, title):
        return next(each for each in self.entries() if each.title == title)

    def here(self):
        return sorted((e.feed_url, e.title, e.is_read, bool(e.starred_at)) for e in self.entries())

    def there(self):
        return sorted((each.feed.url, each.title, each.read, each.starred) for each in self.other.items)

    def poll(self, *more):
        """The Post lists all that the other reader has of it, and `more`."""
        listed = [
            FeedItem(e.title, e.url, published=e.published) for e in self.other.items if e.feed.url == POST
        ]
        feed = next(each for each in self.ask(list_subscriptions) if each.url == POST)
        with self.database.write() as db:
            ingest(db, feed.feed_id, ParsedFeed(items=(*listed, *more)), utc_now())

    def rows(self, but=()):
        with self.database.read() as db:
            tables = [each for each in whole_schema().sorted_tables if each.name not in but]
            return {each.name: sorted(map(str, db.execute(each.select()))) for each in tables}


@pytest.fixture
def move(database, settings, make, other):
    return Mover(database, settings, make.user(is_admin=True), other)


def test_an_account_arrives_whole_and_a_second_run_changes_nothing(move):
    progress = move()

    assert move.here() == move.there()
    assert (progress.move.finished, progress.counts, progress.is_running) == (True, (5, 3, 2), False)
    assert [(f.title, f.folder, f.paused, f.unread_in_feed) for f in move.ask(list_subscriptions)] == [
        ("Post & Mail", "News", False, 2),
        ("Times", "World", False, 1),
    ]
    assert PASSWORD not in str(move.rows()) and FreshRss.token not in str(move.rows())
    before = move.rows(but=["moves"])
    assert move().move.added == 0
    assert move.rows(but=["moves"]) == before


def test_the_next_poll_doubles_nothing_and_history_is_not_announced(move, database, settings, other):
    with database.write() as db:
        create_webhook(db, move.user.id, other.add("/hook", b""), Condition(Field.TITLE, ""))
    move()
    thrown_away = FeedItem("Thrown away", f"{POST}/old", published=NOON - 900 * HOUR)
    move.poll(thrown_away, FeedItem("Fresh", f"{POST}/fresh", published=NOON))
    later = utc_now() + HOUR  # when they no longer wait for grouping
    call_webhooks(database, settings, later)

    assert move.here() == sorted(
        [*move.there(), (POST, "Fresh", False, False), (POST, "Thrown away", True, False)]
    )
    assert [b"Fresh" in call.body for call in other.seen("/hook")] == [True]
    edition = move.ask(lambda db, user_id: select_edition(db, Digest(user_id, Plan()), later))
    assert ([story.lead.title for story in edition.stories], edition.left_out) == (["Fresh"], 0)
    move.poll(FeedItem("Backdated", f"{POST}/late", published=NOON - 800 * HOUR))
    assert not move.entry("Backdated").is_read


@pytest.mark.parametrize("whose", ["the same user", "another user"])
def test_items_that_were_polled_before_take_the_state_they_had_there(move, make, whose):
    early = Mover(
        move.database, move.settings, move.user if whose == "the same user" else make.user(), move.other
    )
    make.feed(early.user, POST)
    early.poll()

    move()

    assert move.here() == move.there()
    if early.user != move.user:
        assert [(read, starred) for _, _, read, starred in early.here()] == [(False, False)] * 4


@pytest.mark.sqlite_only
def test_a_break_is_named_and_the_next_run_goes_on_from_it(move, other):
    other.feeds.reverse()
    other.breaks_after = 2

    broken = move()

    assert not broken.move.finished and "HTTP 502" in broken.move.problem
    assert broken.counts.items == 3
    assert [each.url for each in move.ask(list_subscriptions) if each.paused] == [POST]
    other.breaks_after, other.requests = None, []
    assert move().move.finished
    assert move.here() == move.there()
    assert not any(each.paused for each in move.ask(list_subscriptions))
    assert not any("/2/entries" in seen.path or "feed/2" in seen.path for seen in other.requests)


@only_freshrss
def test_a_later_run_brings_what_changed_there_and_undoes_nothing_done_here(move, other, database):
    move()
    with database.write() as db:
        unstar_entries(db, move.user.id, [move.entry("Ferry late").id])
        mark_stories_unread(db, move.user.id, [move.entry("Tides <and> moons & stars").id])
        unsubscribe(db, move.user.id, move.ask(list_subscriptions)[1].id)
    other.items[3].read, other.items[3].labels = True, ("boats",)
    other.item(other.feeds[0], "Later", NOON, read=False)
    other.item(other.feeds[1], "Unwanted", NOON, read=False)

    assert move().move.added == 1

    ferry = move.entry("Ferry late")
    assert (ferry.is_read, ferry.starred_at) == (True, None)
    assert move.ask(tags_of, [each.id for each in move.entries()]) == {ferry.id: ["boats"]}
    assert not move.entry("Tides <and> moons & stars").is_read
    assert [each.url for each in move.ask(list_subscriptions)] == [POST]
    move(afresh=True)
    assert move.here() == move.there()


@pytest.mark.sqlite_only
@only_miniflux
@pytest.mark.parametrize("page", ["", "/category/3/entries", "/unread/entry/12", "/feed/4/entry/12"])
def test_miniflux_takes_a_key_and_the_address_of_a_page(move, other, page):
    progress = move(username="", password=API_KEY, address=other.base + page)

    assert (progress.move.address, progress.counts) == (other.base, (5, 3, 2))


@pytest.mark.sqlite_only
def test_a_refused_sign_in_names_its_cause_and_changes_nothing(move, other, make):
    before = move.rows()
    other.routes |= dict.fromkeys(
        ["/page/v1/me", "/page/api/greader.php/accounts/ClientLogin"], reply("<html>")
    )
    with Miniflux() as closed:
        pass
    for login, cause in [
        ({"password": "wrong"}, "refused that user name and"),
        ({"address": other.url("/page")}, "is not what .* sends"),
        ({"address": closed.base}, "connection to 127.0.0.1 was refused"),
        ({"address": "ftp://example.org"}, "Give the address"),
    ]:
        with pytest.raises(InputError, match=cause):
            move(**login)
    assert move.rows() == before

    move.user, other.requests = replace(move.user, is_admin=False), []
    with pytest.raises(InputError, match="private network"):
        move()
    assert other.requests == []


@only_miniflux
@pytest.mark.sqlite_only
def test_one_bad_feed_does_not_hold_up_the_rest_and_a_busy_server_is_asked_again(move, other):
    entry = {"id": 9, "status": "read", "starred": False, "title": "Again"}
    other.add("/v1/feeds/1/entries", json.dumps({"total": 7, "entries": [entry]}))
    other.add(
        "/v1/feeds/2/entries", in_turn(reply(status=429, headers={"Retry-After": 0}), other.routes.behaviour)
    )

    progress = move()

    assert "“Post & Mail” could not be read. 127.0.0.1 sends the same page" in progress.move.problem
    assert (TIMES, "Old quay", False, False) in move.here()


@only_miniflux
@pytest.mark.sqlite_only
def test_two_moves_do_not_run_at_once(move, database, settings, other):
    first = begin_move(database, settings, move.user, other.login())
    assert move.ask(latest_progress, utc_now()).is_running
    with pytest.raises(InputError, match="under way"):
        move()
    assert not move.ask(latest_progress, utc_now() + 2 * TERM).is_running  # had its process been killed
    first.lease.close()
    assert not move.ask(latest_progress, utc_now()).is_running


@only_miniflux
@pytest.mark.sqlite_only
def test_miniflux_by_api_key_brings_settings_and_its_pictures_own_addresses(move, other):
    picture = "http://post.example.org/a.png?size=2&crop=1"
    proxied = f"{other.base}/proxy/{'a' * 43}=/{urlsafe_b64encode(picture.encode()).decode()}"
    other.items[2].content = f'<p>Quay</p><img src="{proxied}">'
    other.account["block_filter_entry_rules"] = "EntryTitle=(?i)sponsored\nEntryDate=future"
    other.feeds[0].settings = {
        "crawler": True,
        "username": "me",
        "password": "paid",
        "rewrite_rules": "nl2br",
    }
    other.feeds[1].settings = {"disabled": True}

    notes = move(username="", password=API_KEY, address=other.url("/unread")).move.notes

    post, times = move.ask(list_subscriptions)
    assert (post.full_text, post.paused, times.paused) == (True, False, True)
    assert move.ask(feed_of, post.id).access["password"] == "paid"
    assert [rule.condition for rule in move.ask(list_rules)] == [Condition(Field.TITLE, "sponsored", True)]
    assert notes == [
        "Your account came without the filter “EntryDate=future”.",
        "“Post & Mail” came without the rewrite rules “nl2br”.",
    ]
    item_id = move.entry("New quay").item_id
    assert (
        picture.replace("&", "&amp;") in move.ask(lambda db, _: load_bodies(db, [item_id]))[item_id].content
    )


@only_freshrss
@pytest.mark.sqlite_only
def test_freshrss_brings_hidden_feeds_and_settings_and_plain_google_reader_their_stars(move, other, make):
    hidden = other.feed(
        "https://hidden.example.org/feed",
        "Hidden",
        folder="Attic",
        listed=False,
        settings={"frss:ttl": "-60"},
    )
    other.item(hidden, "Kept", NOON, starred=True)

    move(address=other.url("/i/?a=normal"))

    assert move.here() == move.there()
    assert [each.title for each in move.ask(list_subscriptions) if each.paused] == ["Hidden"]
    assert move.ask(tags_of, [move.entry("Kept").id]) == {}
    other.add(
        f"/api/greader.php/reader/api/0/stream/contents/feed/{quote(hidden.url, safe='')}", reply(status=404)
    )
    move.user = make.user(is_admin=True)
    progress = move()
    assert progress.move.finished and "gave only its stars" in progress.move.notes[0]
    assert move.entry("Kept").starred_at
    move.user = make.user(is_admin=True)
    assert move(kind=ReaderKind.GREADER, address=other.url("/api/greader.php")).counts == (6, 3, 3)
    assert (move.entry("Kept").source, len(move.ask(list_subscriptions))) == ("Hidden", 2)
