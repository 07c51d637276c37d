"""The first run, a search and a rule, in Chromium."""

from urllib.parse import unquote

import pytest

from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.http import Server, rss
from tests.support.web import serving


@pytest.fixture
def site(settings, database):
    with serving(settings, database) as site:
        yield site


def headlines(page):
    page.wait_for_load_state()
    return sorted(page.locator(".story .headline").all_inner_texts())


@pytest.mark.both_databases
def test_first_run_leads_to_a_story_without_javascript(site, open_page):
    page = open_page(site.url, java_script_enabled=False)

    with Server() as server:
        page.get_by_label("Its address").fill(server.add("/feed", rss("Harbour reopens")))
        page.get_by_role("button", name="Follow", exact=True).click()
        page.get_by_text("You now follow Example News").wait_for()
    assert headlines(page) == ["Harbour reopens"]

    page.goto(f"{site.url}/welcome")
    page.get_by_label("Quanta Magazine").check()
    page.get_by_role("button", name="Follow these packs").click()
    page.get_by_text("Following 5 new feeds").wait_for()
    page.goto(f"{site.url}/feeds")
    assert page.locator("main h2").all_inner_texts() == ["Science", "In no folder"]


@pytest.mark.both_databases
def test_a_search_is_highlighted_and_can_be_saved(site, make, open_page):
    post, times = make.feed(site.user), make.feed(site.user)
    make.story(
        site.user, make.item(post, "Ferry strike begins"), make.item(times, "Ferries stop as crews strike")
    )
    make.item(post, "Football strike", "The ferry club")
    page = open_page(f"{site.url}/search")

    page.get_by_label("Words to find").fill("ferry strike -football")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert headlines(page) == ["Ferry strike begins"]
    assert page.locator(".story mark").all_inner_texts() == ["Ferry", "strike"]

    page.get_by_role("button", name="Save this search").click()
    page.get_by_label("Name of the search").fill("Boats")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("Search saved.").wait_for()
    page.goto(f"{site.url}/search")
    with page.expect_navigation():
        page.locator("main").get_by_role("link", name="Boats").click()
    assert headlines(page) == ["Ferry strike begins"]


def test_a_rule_is_previewed_saved_and_taken_back(site, make, open_page):
    feed = make.feed(site.user)
    make.item(feed, "Your horoscope")
    make.item(feed, "Budget passes")
    page = open_page(f"{site.url}/rules/new")

    page.get_by_label("Words or phrases").fill("horoscopes")
    page.get_by_label("Also apply it").check()
    page.get_by_role("button", name="Preview").click()
    page.get_by_text("Matches 1 of your last 2 items").wait_for()
    assert page.locator("#preview a").all_inner_texts() == ["Your horoscope"]
    assert "Your horoscope" in site.client().get("/").text

    page.get_by_role("button", name="Save rule").click()
    page.get_by_text("It matched 1 stored item").wait_for()
    assert "Your horoscope" not in site.client().get("/").text

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    page.get_by_text("1 muted item came back").wait_for()
    assert "Your horoscope" in site.client().get("/").text


def test_the_bookmarklet_offers_the_page_it_is_used_on(site, open_page):
    page = open_page(f"{site.url}/feeds/add")
    script = unquote(page.locator("#bookmarklet").get_attribute("href").removeprefix("javascript:"))
    page.goto(visited := f"{site.url}/rules?a=1&b=%20")

    with page.expect_navigation():
        page.evaluate(script)

    assert page.get_by_label("Address").input_value() == visited


def test_the_pages_fit_a_phone_and_pass_axe(site, make, open_page):
    feed = make.feed(site.user, f"https://example.org/{'long' * 40}", folder="News")
    make.item(feed, "Ferry", "A ferry")
    site.client().submit("/rules/new", pattern="ferry" * 30, save="true")
    page = open_page(site.url, **PHONE)
    paths = ["/welcome", "/search", "/search?q=ferry", "/rules", "/rules/new?pattern=ferry", "/feeds"]

    for path in [*paths, "/feeds/add", "/feeds/health", "/feeds/transfer", f"/feeds/{feed.id}/edit"]:
        assert page.goto(site.url + path).ok
        assert accessibility_faults(page) == []
        assert not scrolls_sideways(page), path
