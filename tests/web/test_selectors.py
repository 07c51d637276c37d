from dataclasses import replace

import pytest
from sqlalchemy import update

from aggregator.crawling.crawler import Crawler
from aggregator.crawling.full_text import prefetch_full_text
from aggregator.fetch.client import fetcher_for
from aggregator.store.links.item_pages import entry_contents
from aggregator.store.reading.stories import every_entry
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import subscriptions
from tests.support.factory import NOON
from tests.support.http import Server
from tests.support.pages import article
from tests.support.reading import document

TITLE = "Harbour bridge closes after inspection"


@pytest.fixture
def entries(site, make, database):
    """Two users' entries for one item."""
    users = [site.user, make.user()]
    with Server() as publisher:
        feed, _ = (make.feed(user, url="https://example.org/feed") for user in users)
        with database.write() as db:
            db.execute(update(feeds).values(is_private=True))
        make.item(feed, TITLE, "Short.", url=publisher.add("/a", article(TITLE)))
        with database.read() as db:
            found = [next(every_entry(db, user.id))[0] for user in users]
        yield found


def prose(response):
    return "".join(document(response).xpath("//*[@class='prose']//text()")).strip()


def full_text(client, entry):
    return prose(client.submit(f"/stories/{entry.id}/full-text", follow=True))


def test_a_preview_saves_nothing_and_tells_when_nothing_matches(site, entries):
    client, (mine, theirs) = site.client(), entries
    path = f"/feeds/{mine.subscription_id}/full-text"

    def preview(keep, entry=mine):
        return client.submit(path, keep=keep, item=entry.id, preview="true", follow=True)

    assert prose(preview("nav")) == "World"
    assert "Nothing on this page matches" in preview(".absent").text
    assert "not a CSS selector" in preview("nav >").text
    assert prose(preview("nav", theirs)) == ""
    assert "saw all of it" in full_text(client, mine)


def test_selectors_change_their_own_users_text_only(site, entries, make):
    mine, theirs = entries
    client = site.client(site.user)
    path = f"/feeds/{mine.subscription_id}/full-text"

    client.submit(path, keep="nav")
    assert full_text(client, mine) == "World"
    assert "saw all of it" in full_text(site.client(replace(site.user, id=theirs.user_id)), theirs)
    client.submit(path, keep="title, nav a, p:last-child")
    assert "next edition" in full_text(client, mine)
    client.submit(path)
    assert "saw all of it" in full_text(client, mine)


def test_a_feed_that_always_wants_full_text_gets_it_with_its_selectors(site, entries, database, settings):
    mine, _ = entries
    site.client().submit(f"/feeds/{mine.subscription_id}/full-text", drop="p:first-child")
    with database.write() as db:
        db.execute(update(subscriptions).values(full_text=True))

    prefetch_full_text(database, Crawler(database, fetcher_for(settings), None, NOON), mine.item_id, NOON)

    with database.read() as db:
        contents = entry_contents(db, entries)
    assert "next edition" in contents[mine.id]
    assert ["saw all of it" in contents[each.id] for each in entries] == [False, True]
