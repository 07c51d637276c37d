from datetime import timedelta

import pytest

from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.factory import NOON
from tests.support.reading import headlines

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def news(site, make):
    feed, titles = make.feed(site.user), ("Budget", "Quake toll", "Ferry", "Quake aid", "Quake hits", "Chess")
    ids = {
        title: make.item(feed, title, published=NOON - timedelta(hours=n)) for n, title in enumerate(titles)
    }
    make.topic(site.user, *(key for title, key in ids.items() if "Quake" in title))


def test_keys_unfold_a_topic_and_clear_it_or_all_above(site, open_page):
    page = open_page(site.url)
    unread, count = page.locator(".story.unread > .headline"), page.locator(".unfold")
    page.keyboard.type("jjx")
    expect(unread).to_have_text(["Budget", "Quake toll", "Quake aid", "Quake hits", "Ferry", "Chess"])
    page.keyboard.type("jm")
    expect(count).to_have_text("2 unread stories in this topic")
    assert accessibility_faults(page) == []

    page.keyboard.type("X")
    expect(page.locator(".toast")).to_contain_text("Marked 2 stories read")
    expect(unread).to_have_text(["Budget", "Ferry", "Chess"])
    expect(page.locator(".unfolded")).to_have_count(0)
    page.keyboard.type("z")
    expect(count).to_have_text("2 unread stories in this topic")
    expect(unread).to_have_count(4)

    page.keyboard.type("jjU")
    expect(page.locator(".toast")).to_contain_text("Marked 4 stories read")
    assert headlines(site.client(), "/") == ["Chess"]


def test_a_topic_unfolds_in_the_one_line_layout_of_a_phone(site, open_page):
    page = open_page(site.url, **PHONE)
    page.get_by_title("More for this list").tap()
    page.get_by_role("button", name="One line").tap()
    page.locator(".lines .unfold").tap()
    expect(page.locator(".unfolded .headline")).to_have_text(["Quake aid", "Quake hits"])
    assert not scrolls_sideways(page)
    assert headlines(site.client(), "/history") == []
