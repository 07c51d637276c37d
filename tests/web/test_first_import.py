from datetime import timedelta
from threading import Event

import pytest
from sqlalchemy import update

from aggregator.store.tables.feeds import feeds
from aggregator.stories.forming import form_waiting
from aggregator.stories.group import group_items
from aggregator.stories.score_items import score_next_batch
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, COMET, FERRY
from tests.support.reading import document, headlines, press, texts

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def test_a_list_counts_the_new_feeds_as_they_are_fetched(site, make, database, open_page):
    def fail_poll(feed):
        with database.write() as db:
            db.execute(update(feeds).filter_by(id=feed.feed_id).values(polled_at=NOON, error="Gone."))

    first, second, third = (make.feed(site.user) for _ in range(3))
    make.feed(make.user())
    make.item(first)
    page = open_page(site.url)
    expect(page.locator("#fetching")).to_contain_text("1 of 3")

    fail_poll(second)
    expect(page.locator("#fetching")).to_contain_text("2 of 3")

    fail_poll(third)
    expect(page.locator("#grouping")).to_contain_text("Items to put in stories: 1")


def test_grouping_is_under_way_until_the_stories_are_in_topics(site, make, database, settings):
    def to_go():
        return document(site.client().get("/briefing")).xpath("//*[@id='grouping']/span/*/text()")

    for _ in range(2):
        make.item(make.feed(site.user))
    assert to_go() == ["stories", "2"]

    score_next_batch(database, settings, Event())
    form_waiting(database)
    assert to_go() == ["topics", "2"]

    group_items(database, settings)
    assert to_go() == []


def test_a_briefing_begun_before_grouping_is_ranked_again_after_it_and_then_holds(
    site, make, database, settings
):
    for title, text in FERRY:
        make.item(make.feed(site.user), title, text, published=NOON - timedelta(hours=5))
    make.item(make.feed(site.user), *CHOIR)
    make.item(make.feed(site.user), *COMET[0])
    client = site.client()

    def read_first_row():
        return texts(press(client, document(client.get("/briefing")), "Read"), "headline")

    ungrouped = headlines(client, "/briefing")
    assert ungrouped[0] == COMET[0][0]
    assert read_first_row() == ungrouped

    group_items(database, settings)
    grouped = headlines(client, "/briefing")
    assert grouped[0] in dict(FERRY)
    assert grouped[1:] == [CHOIR[0]]
    assert read_first_row() == grouped
