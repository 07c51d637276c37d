import io
import wave
from datetime import timedelta

import pytest

from aggregator.stories.corrections import merge
from aggregator.stories.group import group_items
from aggregator.values import Enclosure
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, COMET, FERRY
from tests.support.http import Server, reply
from tests.support.reading import headlines

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

HEBREW = ("הספרייה העירונית נפתחה מחדש", "אחרי שנתיים של שיפוצים, הקוראים חזרו.")
WIDE = f"<p>{'w' * 200}</p><pre>{'code ' * 60}</pre><table><tr>{'<td>column</td>' * 30}</tr></table>"
CARDS = {"strictness": "balanced", "time_zone": "UTC", "layout": "cards", "theme": "dark", "grouping": "true"}


@pytest.fixture
def morning(site, make, database, settings):
    """Four stories, newest first: the ferry, the choir, the comet, and one in Hebrew."""
    feeds = [make.feed(site.user, title=name, folder="News") for name in ("Courier", "Tribune")]
    ids = {}
    for hour, (name, reports) in enumerate(
        {"hebrew": [HEBREW], "comet": COMET, "choir": [CHOIR], "ferry": FERRY[:2]}.items()
    ):
        for feed, report in zip(feeds, reports, strict=False):
            fields = {"content": WIDE} if name == "choir" else {}
            ids.setdefault(name, make.item(feed, *report, NOON + timedelta(hours=hour), **fields))
    group_items(database, settings)
    return ids


def type_keys(page, keys):
    for key in keys:
        page.keyboard.press(key)


def unread_count(page):
    return page.locator("nav [data-count=all]")


@pytest.mark.both_databases
def test_a_morning_by_keyboard(site, morning, open_page):
    page = open_page(site.url)
    page.context.route("https://*.example.org/**", lambda route: route.fulfill(body="The original"))
    page.evaluate("window.neverReloaded = true")
    text = page.locator(".inline .prose")

    type_keys(page, "jo")
    expect(text).to_contain_text("nine-day strike")
    expect(page).to_have_title("(3) Unread · Aggregator")
    type_keys(page, "n")
    expect(text).to_contain_text("strike is over")
    with page.expect_popup() as original:
        type_keys(page, "v")
    original.value.wait_for_url("https://paper2.example.org/**")
    original.value.close()

    type_keys(page, "j")
    expect(text).to_contain_text("column")
    type_keys(page, "som")
    expect(text).to_have_count(0)
    type_keys(page, "jmkk")
    expect(page.locator(".current")).to_contain_text("Port Alder")
    expect(page.locator(".unread .headline")).to_have_text([CHOIR[0], HEBREW[0]])
    expect(unread_count(page)).to_have_text("2")
    assert page.evaluate("window.neverReloaded")

    type_keys(page, "?")
    expect(page.get_by_role("dialog")).to_be_visible()
    type_keys(page, ["Escape", "/", "j"])
    expect(page.locator("#quick-search")).to_have_value("j")
    for keys, shown in [
        (["Escape", "g", "s"], [CHOIR[0]]),
        ("gu", [CHOIR[0], HEBREW[0]]),
        ("A", []),
        ("z", [CHOIR[0], HEBREW[0]]),
    ]:
        with page.expect_navigation():
            type_keys(page, keys)
        assert page.locator(".headline").all_inner_texts() == shown

    with page.expect_navigation():
        type_keys(page, ["j", "Enter"])
    assert page.locator(".story-page h1").inner_text() == CHOIR[0]
    type_keys(page, "k")
    expect(page.locator(".unread .headline")).to_have_text([HEBREW[0]])


def test_an_open_row_is_starred_by_its_version_and_muted_in_place(site, morning, open_page):
    page = open_page(site.url)
    type_keys(page, "jo")
    expect(page.locator(".prose")).to_contain_text("nine-day strike")
    type_keys(page, "n")
    expect(page.locator(".prose")).to_contain_text("strike is over")

    type_keys(page, "s")
    with page.expect_response("**/mark/mute"):
        page.get_by_role("button", name="Mute").click()

    assert page.locator(".story:not(.open)").count() == 4
    assert headlines(site.client(), "/starred") == [FERRY[1][0]]
    assert headlines(site.client(), "/search?q=is:muted") == [FERRY[0][0]]


def test_keys_lead_from_one_storys_page_to_the_next_and_back(site, morning, open_page):
    page = open_page(f"{site.url}/stories/{morning['comet']}")

    with page.expect_navigation():
        type_keys(page, "j")
    for part in ("h1", ".prose p"):
        expect(page.locator(part)).to_have_css("direction", "rtl")

    type_keys(page, "k")
    page.wait_for_url(f"**/stories/{morning['comet']}?*")


def test_a_mark_that_could_not_be_saved_is_taken_back(site, morning, open_page):
    page = open_page(site.url)
    page.context.set_offline(True)

    type_keys(page, "jm")

    expect(page.locator(".toast")).to_contain_text("Not saved")
    expect(page.locator(".story.unread")).to_have_count(4)


def test_scrolling_marks_only_what_has_gone_past(site, make, open_page):
    feed = make.feed(site.user)
    for _ in range(12):
        make.item(feed)
    site.client().submit("/settings", **CARDS | {"layout": "list", "mark_on_scroll": "true"})
    page = open_page(site.url)

    page.evaluate("scrollBy(0, document.querySelectorAll('.story')[5].getBoundingClientRect().top + 10)")

    expect(unread_count(page)).to_have_text("7")
    assert len(headlines(site.client(), "/")) == 7


def test_the_first_stories_appear_by_themselves_and_later_ones_are_offered(site, make, open_page):
    feed = make.feed(site.user)
    page = open_page(site.url)

    make.item(feed, "At last")

    expect(page.locator(".headline")).to_have_text("At last")

    page.wait_for_load_state()
    with page.expect_navigation():
        type_keys(page, "r")
    make.item(feed, "And more")
    offer = page.get_by_role("link", name="Show 1 new story")
    expect(offer).to_be_visible()
    expect(page.locator(".story")).to_have_count(1)
    offer.click()
    expect(page.locator(".story")).to_have_count(2)


@pytest.mark.both_databases
def test_a_phone_with_no_script_can_do_it_all(site, morning, open_page):
    page = open_page(site.url, java_script_enabled=False, **PHONE)
    expect(page.get_by_role("link", name="Starred")).to_be_hidden()

    page.get_by_role("button", name="Star").nth(1).click()
    expect(page.locator(".star[aria-pressed=true]")).to_have_count(1)
    page.locator(".others summary").first.click()
    page.get_by_role("link", name=FERRY[1][0]).click()
    expect(page.locator(".prose")).to_contain_text("strike is over")
    page.get_by_role("link", name="Back").click()
    expect(page.locator(".story")).to_have_count(3)
    page.get_by_role("button", name="Mark all read").click()
    expect(page.locator(".story")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".story")).to_have_count(3)
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="Starred").click()
    expect(page.locator(".headline")).to_have_text([CHOIR[0]])


def test_an_audio_enclosure_plays(site, make, open_page):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as silence:
        silence.setparams((1, 2, 8000, 0, "NONE", ""))
        silence.writeframes(bytes(1600))
    with Server() as server:
        url = server.add("/talk.wav", reply(sound.getvalue(), headers={"Content-Type": "audio/wav"}))
        story = make.item(make.feed(site.user), enclosures=(Enclosure(url, "audio/wav"),))
        page = open_page(f"{site.url}/stories/{story}")

        assert page.locator("audio").evaluate("player => player.play().then(() => player.duration)") == 0.1


def test_the_site_can_be_installed(site, open_page):
    page = open_page(site.url)

    errors = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")

    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    assert manifest["errors"] == []
    assert manifest["manifest"]["display"] == "kStandalone"


def test_the_accessibility_check_can_fail(open_page):
    faults = accessibility_faults(open_page("data:text/html,<p style='color:silver'>Pale<button></button>"))

    assert all(rule in " ".join(faults) for rule in ("color-contrast", "button-name"))


@pytest.mark.parametrize("device", [{}, PHONE], ids=["light list", "dark cards on a phone"])
def test_pages_fit_the_screen_and_are_accessible(site, morning, database, open_page, device):
    with database.write() as db:
        merge(db, site.user.id, morning["hebrew"], morning["comet"], NOON)
    if device:
        site.client().submit("/settings", **CARDS)
    page = open_page(f"{site.url}/front", **device)
    type_keys(page, "jo")
    page.wait_for_selector(".inline")
    assert accessibility_faults(page) == []

    stories = [f"/stories/{morning['ferry']}{rest}" for rest in ("", "/merge")] + [
        f"/stories/{morning['choir']}"
    ]
    for path in [*stories, "/feeds/1", "/settings", "/settings/corrections", "/folders/9"]:
        page.goto(site.url + path)
        page.locator("main details").evaluate_all("all => all.forEach(each => each.open = true)")
        assert not scrolls_sideways(page), path
        assert accessibility_faults(page) == []
