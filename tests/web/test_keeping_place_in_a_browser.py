from datetime import timedelta

import pytest

from aggregator.store.reading.views import PAGE_SIZE
from aggregator.stories.group import group_items
from tests.support.factory import NOON
from tests.support.grouped_reports import FERRY
from tests.support.reading import headlines

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


@pytest.fixture
def page(site, make, open_page):
    """Unread, with Item 0 at the top and four stories on its second page."""
    feed = make.feed(site.user)
    for n in range(PAGE_SIZE + 4):
        make.item(feed, f"Item {n}", published=NOON - timedelta(minutes=n))
    return open_page(site.url)


def selected(page):
    return page.locator(".current > .headline")


def test_the_selection_lasts_across_pages_and_stories(page):
    page.keyboard.type("j" * (PAGE_SIZE + 1))
    expect(selected(page)).to_have_text("Item 30")
    page.keyboard.type("k")
    expect(selected(page)).to_have_text("Item 29")
    expect(selected(page)).to_be_in_viewport()

    page.keyboard.type("kk\n")
    page.wait_for_url("**/stories/*mark=false")
    page.keyboard.type("m")
    expect(page.locator(".toast")).to_contain_text("Marked unread")
    page.reload()
    expect(page.locator(".read")).to_have_attribute("aria-pressed", "false")
    page.keyboard.type("k")
    expect(selected(page)).to_have_text("Item 27")

    # All three presses come before the first has led anywhere.
    page.keyboard.type("\n")
    page.wait_for_url("**/stories/*mark=false")
    page.evaluate(
        "for (const key of 'jjj') "
        "document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))"
    )
    expect(page.locator("h1")).to_have_text("Item 30")
    page.get_by_role("link", name="Back").click()
    expect(selected(page)).to_have_text("Item 31")
    expect(selected(page)).to_be_in_viewport()


def test_keys_act_on_the_row_in_sight_or_in_focus_and_z_undoes_them(site, page):
    page.keyboard.type("s")
    page.locator(".story").nth(12).evaluate("row => row.scrollIntoView()")
    page.keyboard.type("o")
    expect(page.locator(".open > .headline")).to_have_text("Item 12")
    page.get_by_role("button", name="Mute").click()
    page.get_by_role("link", name="Item 14").focus()
    page.keyboard.type("sm")
    expect(page.locator(".toast")).to_contain_text("Marked read")
    assert headlines(site.client(), "/starred") == ["Item 0", "Item 14"]

    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".story:not(.unread) > .headline")).to_have_text(["Item 12"])
    with page.expect_response("**/undo/*"):
        page.keyboard.type("z")
    assert headlines(site.client(), "/search?q=is:muted") == []


def test_a_list_shows_its_stories_once_they_are_grouped_and_is_never_empty_under_a_count(
    site, make, database, settings, open_page
):
    first, _ = (make.item(make.feed(site.user), *report) for report in FERRY[:2])
    page = open_page(site.url)
    expect(page.locator("#grouping")).to_contain_text("under way")

    group_items(database, settings)
    expect(page.locator(".toast")).to_have_text("Grouping has finished.")
    expect(page.locator(".story")).to_have_count(1)

    page.keyboard.type("A")
    expect(page.get_by_text("Nothing here is unread")).to_be_visible()
    site.client().submit(f"/stories/{first}/mark/unread")
    expect(page.locator("h1")).to_have_text("Unread 1")
    expect(page.get_by_text("Nothing here is unread")).to_be_hidden()
    expect(page.get_by_role("link", name="Show 1 new story")).to_be_visible()


def test_a_new_user_gets_the_browsers_time_zone(site, make, open_page):
    story = make.item(make.feed(site.user))
    page = open_page("about:blank", timezone_id="Asia/Tokyo")
    with page.expect_response("**/first-zone"):
        page.goto(site.url)

    page.goto(f"{site.url}/stories/{story}")
    expect(page.locator("time")).to_contain_text("21:00")
