import pytest
from sqlalchemy import update

from aggregator.store.tables.feeds import feeds
from tests.support.factory import NOON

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
    expect(page.locator("#grouping")).to_contain_text("Items to go: 1")
