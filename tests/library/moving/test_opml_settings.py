from xml.sax.saxutils import quoteattr

import pytest

from aggregator.feeds.document import ParsedFeed
from aggregator.library.access import feed_of
from aggregator.library.subscribe import export_feeds, import_feeds
from aggregator.polling.ingest import ingest
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.links.selected_texts import load_selectors
from aggregator.store.reading.rules import list_rules
from aggregator.store.reading.stories import every_entry
from aggregator.values import FeedItem
from tests.support.factory import NOON

pytestmark = pytest.mark.sqlite_only

ITEMS = (
    FeedItem("Sponsored: boots", "https://post.example.org/a", author="Desk", text="Buy C++ boots"),
    FeedItem("Harbour opens", "https://post.example.org/sport/b", author="Ann Lee", text="It was sponsored."),
    FeedItem("Tides", "https://post.example.org/c", author="Bo", text="High water", categories=("Sea",)),
)


def opml(prefix, **settings):
    written = " ".join(f"{prefix}:{name}={quoteattr(value)}" for name, value in settings.items())
    outline = f'<outline text="Post" xmlUrl="https://post.example.org/feed" {written}/>'
    return f"<opml><body>{outline}</body></opml>".encode()


@pytest.mark.parametrize(
    ("prefix", "name", "value", "left_unread", "note"),
    [
        ("miniflux", "blocklistRules", "(?i)sponsored|/sport/", "T", ""),
        ("miniflux", "blocklistRules", "sponsored|Bo$", "SH", ""),
        ("miniflux", "blocklistRules", "(", "SHT", "cannot be used"),
        ("miniflux", "keeplistRules", "Tides", "T", ""),
        ("miniflux", "keeplistRules", "Bo$", "T", ""),
        ("miniflux", "blockFilterEntryRules", "EntryTitle=tides\r\nEntryTitle=(?i)HARBOUR", "ST", ""),
        (
            "miniflux",
            "blockFilterEntryRules",
            "EntryContent=water\nEntryDate=future",
            "SH",
            "“EntryDate=future”",
        ),
        ("miniflux", "keepFilterEntryRules", "EntryTitle=Tides\nEntryTitle=Harbour", "HT", ""),
        ("miniflux", "keepFilterEntryRules", "EntryTitle=Tides\nEntryAuthor=Ann", "SHT", "“EntryAuthor=Ann”"),
        ("miniflux", "keepFilterEntryRules", "EntryContent=<video", "SHT", "“EntryContent=<video”"),
        ("frss", "filtersActionRead", "SPONSOR", "T", ""),
        ("frss", "filtersActionRead", "intitle:sponsor OR author:'ann lee'", "T", ""),
        ("frss", "filtersActionRead", 'c++\n"high water"', "H", ""),
        ("frss", "filtersActionRead", "#sea", "SH", ""),
        ("frss", "filtersActionRead", "-inurl:sport", "H", ""),
        ("frss", "filtersActionRead", "intitle:/^t/i\nintitle:/^h/", "SH", ""),
        ("frss", "filtersActionRead", "intitle:boots author:Bo", "SHT", "“intitle:boots author:Bo”"),
        ("frss", "filtersActionRead", "pubdate:P1W", "SHT", "“pubdate:P1W”"),
    ],
)
def test_a_filter_hides_what_it_hid_there_or_is_listed(
    database, make, prefix, name, value, left_unread, note
):
    user = make.user()
    notes = import_feeds(database, user, opml(prefix, **{name: value}), NOON).notes
    with database.write() as db:
        ingest(db, list_subscriptions(db, user.id)[0].feed_id, ParsedFeed(items=ITEMS), NOON)
        unread = {
            entry.title[0] for batch in every_entry(db, user.id) for entry in batch if not entry.is_read
        }

    assert unread == set(left_unread)
    assert [note in each for each in notes] == [True] * bool(note)


@pytest.mark.parametrize(
    ("prefix", "written", "wanted", "note"),
    [
        ("miniflux", {"crawler": "true", "disabled": "false"}, {"full_text"}, ""),
        ("miniflux", {"disabled": "true", "hideGlobally": "true"}, {"paused"}, "hiding it from"),
        ("miniflux", {"somethingNew": "secret"}, set(), "the setting miniflux:somethingnew."),
        ("frss", {"ttl": "-3600", "priority": "important"}, {"paused", "preferred"}, ""),
        ("frss", {"ttl": "3600", "priority": "main"}, set(), "without refreshing every 3600 seconds."),
        ("frss", {"cssFullContent": "p["}, {"full_text"}, "“p[” is not a CSS selector"),
        ("frss", {"cssContentFilter": ".ad"}, set(), "removing “.ad”"),
        ("frss", {"xPathItem": "//li", "xPathItemTitle": "a"}, set(), ""),
        ("frss", {"xPathItem": "//li["}, {"paused"}, "“//li[”, so it is paused"),
        ("frss", {"jsonItem": "data"}, {"paused"}, "“data”, so it is paused"),
    ],
)
def test_a_setting_is_carried_over_or_listed(database, make, prefix, written, wanted, note):
    user = make.user()
    notes = import_feeds(database, user, opml(prefix, **written), NOON).notes
    with database.read() as db:
        (feed,) = list_subscriptions(db, user.id)

    assert {name for name in ("paused", "full_text", "preferred") if getattr(feed, name)} == wanted
    assert [note in each for each in notes] == [True] * bool(note)


@pytest.mark.parametrize(
    ("file", "selectors"),
    [
        (opml("miniflux", scraperRules="div.story > p"), ("div.story > p", "")),
        (opml("frss", cssFullContent="article", cssContentFilter=".ad, aside"), ("article", ".ad, aside")),
    ],
    ids=["miniflux", "freshrss"],
)
def test_selectors_for_full_text_come_along(database, make, file, selectors):
    user = make.user()
    assert import_feeds(database, user, file, NOON).notes == ()
    with database.read() as db:
        assert load_selectors(db, list_subscriptions(db, user.id)[0].id) == selectors


def test_secrets_are_used_but_never_shown_and_a_second_import_adds_nothing(database, make):
    user = make.user()
    secrets = {"CURLOPT_COOKIE": "id=s3cret", "CURLOPT_HTTPHEADER": "X-Key: s3cret\nHost: s3cret"}
    file = opml("frss", **secrets, CURLOPT_PROXY="me:s3cret@proxy.example.org", filtersActionRead="boots")

    first, second = (import_feeds(database, user, file, NOON) for _ in range(2))

    with database.read() as db:
        (feed,) = list_subscriptions(db, user.id)
        assert feed_of(db, user.id, feed.id).access["headers"] == {"Cookie": "id=s3cret", "X-Key": "s3cret"}
        assert len(list_rules(db, user.id)) == 1
        assert "s3cret" not in f"{first}{second}{export_feeds(db, user.id)}"
    assert "the proxy" in first.notes[0] and "Host header" in first.notes[0]
    assert second.notes == ("“Post” was here already, and keeps the settings that it has.",)
