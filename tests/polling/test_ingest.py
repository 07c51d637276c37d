import json
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select

from aggregator.feeds.document import ParsedFeed
from aggregator.feeds.parsing import parse_feed
from aggregator.library.access import set_access
from aggregator.polling.ingest import REMEMBERED_FOR, ingest
from aggregator.search.terms import Term
from aggregator.store.items.entries import remove_entries
from aggregator.store.items.items import delete_unheld_items
from aggregator.store.items.search_index import indexing_at_once, look_up
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.reading.stories import every_entry
from aggregator.values import FeedItem
from tests.support.factory import NOON

MILL, WEIR, FAIR = (
    FeedItem(
        name, f"https://example.org/{name}", name, text=f"On the {name}", published=NOON - timedelta(days)
    )
    for days, name in enumerate(("Mill", "Weir", "Fair"), 1)
)
MUCH_LATER = NOON + REMEMBERED_FOR + timedelta(1)


class Reader:
    def __init__(self, database, make):
        self.database, self.user = database, make.user()
        self.subscription = make.feed(self.user, "https://example.org/feed")
        self.feed_id = self.subscription.feed_id

    def poll(self, *items, now=NOON, built=None):
        with self.database.write() as db:
            return ingest(db, self.feed_id, ParsedFeed(items=items, built=built), now)

    def entries(self):
        with self.database.read() as db:
            return {entry.title: entry for batch in every_entry(db, self.user.id) for entry in batch}

    def prune(self, title):
        entry = self.entries()[title]
        with self.database.write() as db:
            remove_entries(db, self.user.id, [entry.id])
            assert delete_unheld_items(db, [entry.item_id]) == 1


@pytest.fixture
def reader(database, make):
    return Reader(database, make)


def test_only_what_is_new_is_added_and_what_leaves_stays(reader):
    assert reader.poll(MILL, WEIR, MILL) == (2, 0)
    assert reader.poll(FAIR, replace(MILL, guid="regenerated")) == (1, 0)
    assert reader.entries().keys() == {"Mill", "Weir", "Fair"}


def test_edited_item_keeps_its_id_date_and_read_state(reader, database):
    reader.poll(MILL, WEIR)
    before = reader.entries()["Mill"]
    with database.write() as db:
        mark_stories_read(db, reader.user.id, [before.id], NOON)
    edited = replace(MILL, title="Mill saved", published=NOON)

    assert reader.poll(edited, WEIR) == (0, 1)
    assert reader.poll(edited, WEIR) == (0, 0)
    after = reader.entries()["Mill saved"]
    assert (after.id, after.published_at, after.is_read) == (before.id, before.published_at, True)


@pytest.mark.parametrize("published", [None, NOON + timedelta(days=400)])
def test_missing_or_future_date_is_the_first_arrival(reader, published):
    reader.poll(replace(MILL, published=published))
    reader.poll(replace(MILL, published=published, content="Edited"), now=NOON + timedelta(days=3))

    assert reader.entries()["Mill"].published_at == NOON


def test_undated_items_take_the_build_date_only_while_it_moves(reader):
    first, second = NOON - timedelta(days=900), NOON - timedelta(days=899)

    reader.poll(FeedItem("A"), built=first)
    reader.poll(FeedItem("A"), FeedItem("B"), built=second)
    reader.poll(FeedItem("C"), built=second)

    assert [reader.entries()[title].published_at for title in "ABC"] == [first, second, NOON]


def test_pruned_item_does_not_come_back_while_its_feed_lists_it(reader):
    reader.poll(MILL, WEIR)
    reader.prune("Mill")

    reader.poll(MILL, FAIR, now=MUCH_LATER)
    reader.poll(replace(MILL, content="Edited"), now=MUCH_LATER + REMEMBERED_FOR * 2)

    assert "Mill" not in reader.entries()


def test_pruned_item_that_leaves_and_soon_returns_is_not_new(reader):
    reader.poll(MILL, WEIR)
    reader.prune("Mill")
    reader.poll(WEIR)

    assert reader.poll(MILL, now=NOON + timedelta(days=30)).added == 0


def test_only_pruned_items_are_forgotten_long_after_they_leave(reader):
    reader.poll(MILL, WEIR)
    reader.prune("Mill")
    reader.poll(FAIR)
    reader.poll(FeedItem("Other"), now=MUCH_LATER)

    assert reader.poll(WEIR, now=MUCH_LATER).added == 0
    assert reader.poll(MILL, now=MUCH_LATER).added == 1


def test_giving_a_shared_feed_a_password_neither_repeats_nor_edits_its_items(reader, database, make):
    make.feed(make.user(), "https://example.org/feed")
    reader.poll(MILL)
    with database.write() as db:
        reader.feed_id = set_access(db, reader.user.id, reader.subscription.id, {"username": "jo"}, NOON)

    assert reader.poll(replace(MILL, content="For subscribers"), WEIR) == (1, 0)


def test_items_indexed_at_once_are_found_as_last_edited_and_a_failed_write_leaves_none(reader, database):
    def found(db, word):
        return len(db.execute(select(look_up(db, [[Term((word,))]]))).all())

    with pytest.raises(ZeroDivisionError), database.write() as db, indexing_at_once(db):
        ingest(db, reader.feed_id, ParsedFeed(items=(FAIR,)), NOON)
        raise ZeroDivisionError
    with database.write() as db, indexing_at_once(db):
        ingest(db, reader.feed_id, ParsedFeed(items=(MILL,)), NOON)
        ingest(db, reader.feed_id, ParsedFeed(items=(replace(MILL, content="Flour", text="Flour"),)), NOON)
        assert (found(db, "flour"), found(db, "on")) == (1, 0)
        ingest(db, reader.feed_id, ParsedFeed(items=(WEIR,)), NOON)
    with database.read() as db:
        assert [found(db, word) for word in ("mill", "weir", "fair")] == [1, 1, 0]


@pytest.mark.parametrize("body", ["content_html", "content_text"])
def test_half_an_emoji_in_any_field_of_a_json_feed_is_stored_once(reader, body):
    half, page = "\ud83d", "https://example.org/mill"
    item = {
        **dict.fromkeys(("id", "title", "date_published", "date_modified"), f"Mill{half}"),
        **dict.fromkeys(("url", "image"), page + half),
        body: f'<h2 id="a{half}">Open{half}</h2><a href="#a{half}">Up</a><img src="/{half}" alt="{half}">',
        "authors": [{"name": f"Desk{half}"}],
        "tags": [f"Town{half}"],
        "attachments": [{"url": f"{page}{half}.mp3", "mime_type": f"audio/mpeg{half}"}],
    }
    feed = {"title": f"Notes{half}", "home_page_url": page + half, "icon": page + half, "items": [item]}

    for _ in range(2):
        parsed = parse_feed(json.dumps(feed).encode(), "https://example.org/feed")
        reader.poll(*parsed.items)

    assert half not in parsed.title + parsed.site_url + parsed.icon_url
    with reader.database.read() as db:
        assert [entry.title for batch in every_entry(db, reader.user.id) for entry in batch] == ["Mill"]
