import pytest
from sqlalchemy import update

from aggregator.crawling.full_text import fetch_full_text
from aggregator.errors import AggregatorError, FetchError, NotFoundError
from aggregator.store.items.items import load_bodies
from aggregator.store.links.item_pages import full_texts
from aggregator.store.tables.feeds import feeds
from aggregator.values import Link
from tests.support.factory import NOON
from tests.support.http import Server, redirect, reply
from tests.support.pages import HTML, article, paths

TITLE = "Harbour bridge closes after inspection"


@pytest.fixture
def site():
    with Server() as server:
        yield server


@pytest.fixture
def feed(database, make):
    feed = make.feed(make.user())
    with database.write() as db:
        db.execute(update(feeds).values(is_private=True))
    return feed


def test_full_text_is_sanitised_and_kept(database, settings, make, feed, site):
    site.add("/news/a", article(TITLE, Link("javascript:alert(1)", "a trap"), "report?utm_source=x"))
    item = make.item(feed, TITLE, "Short.", url=site.add("/go", redirect("/news/a")))

    html = fetch_full_text(database, settings, item, NOON)

    assert "saw all of it" in html
    assert f'href="{site.url("/news/report")}"' in html
    assert "javascript" not in html
    assert "World" not in html
    assert fetch_full_text(database, settings, item, NOON) == html
    assert paths(site) == ["/go", "/news/a"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply(status=404), "HTTP 404"),
        (reply(b"ID3", headers={"Content-Type": "audio/mpeg"}), "not to a web page"),
        (reply("<html><body><div id='app'></div></body></html>", headers=HTML), "No article"),
        (article(TITLE, paragraphs=["Subscribe to keep reading this story and all others."]), "less text"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_the_feeds_text(
    database, settings, make, feed, site, answer, cause
):
    text = "What the feed gave. " * 20
    item = make.item(feed, TITLE, text, url=site.add("/a", answer))
    with pytest.raises(AggregatorError, match=cause):
        fetch_full_text(database, settings, item, NOON)
    with database.read() as db:
        assert full_texts(db, [item]) == {}
        assert load_bodies(db, [item])[item].text == text


def test_a_public_feeds_item_may_not_be_on_a_private_address(database, settings, make, site):
    item = make.item(make.feed(make.user(), allow_private=True), TITLE, url=site.add("/a", article(TITLE)))
    with pytest.raises(FetchError, match="private"):
        fetch_full_text(database, settings, item, NOON)
    assert site.requests == []


def test_an_item_without_a_page_is_explained(database, settings, make, feed):
    with pytest.raises(AggregatorError, match="no link"):
        fetch_full_text(database, settings, make.item(feed, url=""), NOON)
    with pytest.raises(NotFoundError):
        fetch_full_text(database, settings, 2**70, NOON)
