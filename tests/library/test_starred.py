import io
import json
import zipfile
from dataclasses import replace
from datetime import timedelta

import pytest

from aggregator.errors import InputError
from aggregator.feeds.document import ParsedFeed
from aggregator.feeds.starred_files import read_starred
from aggregator.library.starred import export_starred, import_starred
from aggregator.polling.ingest import ingest
from aggregator.store.feeds.polling import feeds_to_poll
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.items.retention import prune_abandoned_feeds
from aggregator.store.reading.read_state import star_entries
from aggregator.store.reading.stories import every_entry
from aggregator.store.reading.tags import add_tag
from aggregator.values import Enclosure, FeedItem
from tests.support.factory import NOON

FEED, LINK, HTML = "https://post.example.org/feed", "https://post.example.org/tides", "<p>High water</p>"
THEN = NOON - timedelta(days=3)
SECONDS = int(THEN.timestamp())
STAR = "user/-/state/com.google/starred"
POLLED = FeedItem("Tides & moons", LINK, guid="post-17", published=THEN)

MINIFLUX = {
    "title": "Tides & moons",
    "url": LINK,
    "published_at": "2026-02-27T13:00:00+01:00",
    "content": HTML,
    "starred": True,
    "tags": ["the publisher's"],
    "enclosures": None,
    "feed": {"feed_url": FEED, "title": "Post"},
}
GOOGLE = {
    "title": "Tides &amp; moons",
    "published": SECONDS,
    "canonical": [{"href": LINK + "?utm_source=rss"}],
    "summary": {"content": HTML + "<script>alert(1)</script>"},
    "categories": [STAR, "user/1005/label/sea", "the publisher's"],
    "origin": {"streamId": f"feed/{FEED}", "title": "Post"},
}
FRESHRSS = GOOGLE | {"origin": {"streamId": "feed/12", "feedUrl": FEED, "title": "Post"}}
FEEDLY = {
    "title": "Tides & moons",
    "published": SECONDS * 1000,
    "alternate": [{"href": LINK}],
    "content": {"content": HTML},
    "categories": [{"id": "user/7/category/News", "label": "News"}],
    "tags": [{"id": "user/7/tag/global.saved", "label": "Saved"}, {"id": "user/7/tag/1", "label": "sea"}],
    "origin": {"streamId": f"feed/{FEED}", "title": "Post"},
}
NEWSBLUR = {
    "story_title": "Tides & moons",
    "story_permalink": LINK,
    "story_content": HTML,
    "story_timestamp": str(SECONDS),
    "story_feed_id": 5,
    "user_tags": ["sea"],
}


def as_file(*items):
    return json.dumps({"total": len(items), "entries": items}).encode()


def entries_of(database, user):
    with database.read() as db:
        return [entry for batch in every_entry(db, user.id) for entry in batch]


def poll(database, feed, *items, now=NOON + timedelta(hours=1)):
    with database.write() as db:
        ingest(db, feed.feed_id, ParsedFeed(items=items), now)


@pytest.mark.parametrize(
    ("document", "tags"),
    [
        ({"entries": [MINIFLUX, MINIFLUX | {"starred": False}]}, ()),
        ({"id": STAR, "items": [GOOGLE]}, ("sea",)),
        ({"id": "feed/12", "items": [FRESHRSS, FRESHRSS | {"categories": []}]}, ("sea",)),
        ([FEEDLY, None, {"title": []}], ("sea",)),
        ({"stories": [NEWSBLUR], "feeds": {"5": {"feed_address": FEED, "feed_title": "Post"}}}, ("sea",)),
    ],
)
def test_each_readers_export_gives_the_same_item(document, tags):
    (found,) = read_starred(json.dumps(document).encode()).items

    assert (found.item.title, found.item.url, found.item.content) == ("Tides & moons", LINK, HTML)
    assert (found.item.published, found.feed_url, found.feed_title, found.tags) == (THEN, FEED, "Post", tags)


def test_a_file_is_read_from_an_archive_or_as_windows_saved_it():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packing:
        packing.writestr("feeds.opml.xml", "<opml/>")
        packing.writestr("starred_2026-03-02.json", as_file(MINIFLUX))

    expected = read_starred(as_file(MINIFLUX))
    assert read_starred(archive.getvalue()) == expected
    assert read_starred(as_file(MINIFLUX).decode().encode("utf-16")) == expected


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "JSON file"),
        (b"<opml/>", "JSON file"),
        (b'{"items": [\n{', "line 2"),
        (b'{"name": 1}', "not a file of starred"),
        (b"[1, 2]", "not a file of starred"),
        pytest.param(b"[" * 100_000, "not a file of starred", id="deep"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_other_files_are_refused_with_the_reason(data, reason):
    with pytest.raises(InputError, match=reason):
        read_starred(data)


def test_importing_twice_adds_once_and_follows_nothing(database, make):
    alice = make.user()
    odd = {"title": "Odd\0 \ud800", "published_at": 10**17, "url": "javascript:alert(1)"}
    file = as_file(MINIFLUX, MINIFLUX, {"title": "No link, date or feed"}, odd)

    reports = [import_starred(database, alice.id, file, NOON + timedelta(days=day))[:2] for day in (0, 1)]

    assert reports == [(3, 1), (0, 4)]
    with database.write() as db:
        prune_abandoned_feeds(db)
        assert list_subscriptions(db, alice.id) == feeds_to_poll(db, None) == []
    assert [(bool(each.starred_at), each.is_read) for each in entries_of(database, alice)] == [
        (True, True)
    ] * 3


def test_an_item_that_a_poll_brought_is_starred_in_place(database, make):
    alice = make.user()
    poll(database, make.feed(alice, FEED), replace(POLLED, title="A corrected headline"))

    import_starred(database, alice.id, as_file(MINIFLUX), NOON + timedelta(hours=2))

    (entry,) = entries_of(database, alice)
    assert (entry.title, entry.starred_at) == ("A corrected headline", THEN)


@pytest.mark.parametrize("follows_first", [True, False])
@pytest.mark.parametrize("address", [FEED, "https://moved.example.org/feed"])
def test_a_later_poll_does_not_bring_an_imported_item_again(database, make, follows_first, address):
    alice = make.user()
    if follows_first:
        make.feed(alice, address)
    import_starred(database, alice.id, as_file(MINIFLUX), NOON)
    feed = make.feed(alice, address)

    poll(database, feed, POLLED, FeedItem("Fresh", guid="post-18"))

    found = [
        (each.title, bool(each.starred_at), each.subscription_id) for each in entries_of(database, alice)
    ]
    assert found == [("Tides & moons", True, feed.id), ("Fresh", False, feed.id)]
    with database.read() as db:
        assert list_subscriptions(db, alice.id)[0].unread_overall == 1


def test_a_new_issue_at_the_same_link_and_title_still_arrives(database, make):
    alice = make.user()
    feed = make.feed(alice, FEED)
    import_starred(database, alice.id, as_file(MINIFLUX), NOON)

    poll(database, feed, replace(POLLED, published=NOON + timedelta(minutes=30)))

    assert [entry.is_read for entry in entries_of(database, alice)] == [True, False]


def test_what_one_user_imports_never_reaches_another(database, make):
    alice, bob = make.user(), make.user()
    feed = make.feed(alice, FEED)
    import_starred(database, alice.id, as_file(MINIFLUX | {"title": "Forged"}), NOON)

    make.feed(bob, FEED)
    poll(database, feed, POLLED)

    assert [entry.title for entry in entries_of(database, bob)] == ["Tides & moons"]


def test_export_then_import_keeps_everything(database, make, cli, tmp_path):
    alice, bob = make.user("alice"), make.user("bob")
    feed = make.feed(alice, FEED, title="Post")
    audio = Enclosure("https://post.example.org/1.mp3", "audio/mpeg", 9)
    entry_id = make.item(feed, "<b>Tides</b> &amp; 月", "High water", THEN, author="Zoë", enclosures=(audio,))
    make.item(feed, "Not starred")
    with database.write() as db:
        star_entries(db, alice.id, [entry_id], NOON)
        add_tag(db, alice.id, [entry_id], "sea")
    file = tmp_path / "starred.json"
    file.write_text(cli("starred", "export", "--user", "alice").stdout)

    assert cli("starred", "import", file, "--user", "bob").stdout == "Starred items: 1 added.\n"

    (hers,) = json.loads(file.read_text())["items"]
    (his,) = json.loads("".join(export_starred(database, bob.id)))["items"]
    assert his | {"id": hers["id"]} == hers
