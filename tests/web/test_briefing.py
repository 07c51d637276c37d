from datetime import timedelta

import pytest

from aggregator.briefing.editions import HELD, open_briefing
from aggregator.clock import utc_now
from aggregator.reading.expiry import expire_at_once
from aggregator.store.discovery.interests import own_weights
from aggregator.store.reading.read_state import unread_in_view
from aggregator.store.reading.views import View
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.factory import NOON
from tests.support.reading import document, headlines, press, texts
from tests.support.web import PASSWORD, log_in

QUAKE = "Earthquake strikes Valdoria"


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture
def news(site, make, client):
    """One topic of six stories, then twelve lone ones, for a briefing of ten rows."""
    feeds = [make.feed(site.user, title=f"Paper {number}") for number in range(3)]
    lead = make.story(site.user, *(make.item(feed, QUAKE, "Homes fell before dawn.") for feed in feeds))
    topic = make.topic(site.user, lead, *(make.item(feeds[0], f"Kesmir rescue {n}") for n in range(5)))
    make.item(feeds[0], "Comet passes Jupiter", published=NOON - timedelta(hours=5))
    for _ in range(11):
        make.item(feeds[0], f"{next(make.numbers)}x")
    client.submit("/briefing/length", length=10)
    return {"feed": feeds[0], "topic": topic}


def unread(site):
    with site.database.read() as db:
        return len(unread_in_view(db, site.user.id, View()))


def page(client, path="/briefing"):
    return document(client.get(path))


def test_rows_hold_still_as_they_are_read_until_more_are_asked_for(site, client, news):
    before = headlines(client, "/front")
    assert (len(before), before[0]) == (10, QUAKE)
    assert "It left out 3 stories" in texts(page(client), "ending")[0]
    assert "3 more stories are folded" in texts(page(client), "ending")[0]
    left_out = headlines(client, "/briefing/rest")

    after = press(client, page(client), "Read")

    assert (texts(after, "headline"), len(after.find_class("unread")), unread(site)) == (before, 9, 15)
    assert texts(press(client, after, "Mark only these"), "headline") == left_out
    assert len(left_out) == unread(site) == 3


def test_stories_that_a_row_does_not_name_are_marked_only_by_their_count(site, client, news):
    ticked = press(client, page(client), "Read")
    assert (len(ticked.find_class("was-read")), unread(site)) == (2, 15)

    press(client, ticked, "Mark all 6 read")
    assert unread(site) == 12


def test_a_story_s_page_leads_on_to_the_next_row_until_the_last(client, news):
    links = page(client).xpath("//article/h2/a")
    client.get(links[1].get("href"))

    def onward(link):
        return page(client, link.get("href")).xpath("//a[@data-key='j']/span[2]/text()")

    assert (onward(links[0]), onward(links[-1])) == ([links[2].text], [])


def test_a_briefing_left_half_read_is_made_afresh_later(site, client, database, news):
    press(client, page(client), "Read")

    assert open_briefing(database, site.user, None, utc_now()).is_begun
    assert not open_briefing(database, site.user, None, utc_now() + HELD).is_begun


@pytest.mark.parametrize("way", ["expiry", "older than a week"])
def test_clearing_old_stories_does_not_begin_a_briefing(site, client, make, database, way):
    feed, now = make.feed(site.user), utc_now()
    make.item(feed, "Old", published=now - timedelta(days=9))
    make.item(feed, "Recent", published=now)
    assert sorted(headlines(client, "/briefing")) == ["Old", "Recent"]
    make.item(feed, "Latest", published=now)

    if way == "expiry":
        with database.write() as db:
            expire_at_once(db, site.user.id, 7, utc_now())
    else:
        press(client, page(client, "/"), "Older than a week")

    assert sorted(headlines(client, "/briefing")) == ["Latest", "Recent"]


def test_a_thread_is_a_link_and_is_not_named_again_as_a_source(site, client, make):
    thread = "https://www.reddit.com/r/ferries/comments/1"
    forum, paper, post = (make.feed(site.user, title=name) for name in ("r/ferries", "Paper", "Post"))
    full = make.item(paper, "Strike ends", "Crews went back to work on Sunday. " * 20)
    make.story(site.user, make.item(forum, url=thread), full, make.item(post))

    drawn = page(client)

    assert drawn.xpath(f"//a[@href='{thread}']/text()") == ["r/ferries"]
    assert texts(drawn, "also") == ["Also Post"]


def test_a_topic_that_comes_back_tells_new_stories_from_those_passed_over(site, client, make, news):
    def label():
        client.submit("/briefing/next")
        return page(client).xpath("//summary[@data-row-key='x']/text()")

    def arrives(title):
        make.topic(site.user, news["topic"], story := make.item(news["feed"], title))
        return story

    client.submit(f"/stories/{arrives('Aid reaches Kesmir')}/mark/read")
    assert label() == ["6 stories still unread"]
    arrives("Schools reopen in Kesmir")
    assert label() == ["1 new since you read, 6 older"]


def test_clearing_spares_later_arrivals_and_can_be_undone(site, client, make, news):
    drawn = page(client)
    make.topic(site.user, news["topic"], make.item(news["feed"], "Aid reaches Kesmir"))

    ended = press(client, drawn, "Mark everything read")

    assert "You are caught up" in texts(ended, "empty")[0]
    assert (texts(ended, "later")[0][:19], unread(site)) == ("1 story has arrived", 1)
    following = page(client)
    assert texts(following, "headline") == ["Aid reaches Kesmir"]
    assert texts(following, "stories-link") == ["1 new story since you read"]
    assert len(texts(press(client, ended, "Undo"), "headline")) == 10
    assert unread(site) == 19


def test_opinions_order_but_never_hide_and_can_be_seen_and_undone(site, client, database, news):
    rest = page(client, "/briefing/rest")
    press(client, rest, "More like this", place=2)
    assert "Comet passes Jupiter" in headlines(client, "/briefing")[:2]
    assert "you asked for more about" in " ".join(texts(page(client), "why-panel"))
    assert "jupiter" in client.get("/discover/profile").text

    place = headlines(client, "/briefing").index("Comet passes Jupiter")
    lowered = press(client, page(client), "Less like this", place)
    assert headlines(client, "/briefing/rest")[-1] == "Comet passes Jupiter"

    press(client, lowered, "Undo")
    with database.read() as db:
        assert own_weights(db, site.user.id).concepts["jupiter"] > 0


def test_following_puts_a_topic_first(client, news):
    press(client, page(client, "/briefing/rest"), "Follow", place=2)

    assert headlines(client, "/briefing")[0] == "Comet passes Jupiter"


def test_a_folder_s_briefing_keeps_to_its_folder(site, client, make, news):
    make.topic(site.user, news["topic"], make.item(make.feed(site.user, folder="Science"), "Why it shook"))
    folder = page(client, page(client).xpath("//nav[@class='tabs']/a[.='Science']/@href")[0])

    assert texts(folder, "headline") == ["Why it shook"]
    press(client, folder, "Mark everything read")
    assert unread(site) == 18
    assert client.get("/briefing?folder=999").status_code == 404


def test_a_new_reader_with_more_than_a_screenful_starts_at_the_briefing(site, make, news):
    signed_in = site.client(site.user)

    def landing():
        return log_in(site.stranger(), site.user.name, PASSWORD).headers["location"]

    assert landing() == "/"
    latest = [make.item(news["feed"]) for _ in range(13)]
    assert landing() == "/briefing"
    assert "Read the briefing" in signed_in.get("/").text
    signed_in.submit(f"/stories/{latest[0]}/mark/read")
    assert "Read the briefing" not in signed_in.get("/").text


def test_a_morning_by_keyboard(site, news, open_page):
    tab = open_page(f"{site.url}/briefing")

    def type_keys(keys, until):
        for key in keys:
            tab.keyboard.press(key)
        tab.wait_for_selector(until)

    type_keys("jo", "[data-count=all]:text-is('17')")
    type_keys("xX", "[data-count=all]:text-is('12')")
    assert tab.locator(".was-read:visible").count() == 5
    type_keys("z", "[data-count=all]:text-is('17')")
    assert tab.locator(".was-read").count() == 0
    type_keys("om", "[data-count=all]:text-is('18')")
    type_keys("m", "[data-count=all]:text-is('15')")
    type_keys("w-", ".toast:has-text('will rank lower')")
    type_keys("z", ".toast:has-text('what they did before')")
    type_keys("jmA", "h2:text-is('You are caught up')")
    assert unread(site) == 0


def test_muting_a_row_far_down_is_confirmed_in_sight_and_undone_in_place(site, news, open_page):
    tab = open_page(f"{site.url}/briefing")
    last = tab.locator(".story").last
    last.focus()

    tab.keyboard.press("M")
    last.locator(".badge:text-is('Muted')").wait_for()
    tab.locator(".toast").get_by_text("Undo").click()

    tab.wait_for_selector(".toast:has-text('No longer muted')")
    assert tab.locator(".current").get_attribute("id") == last.get_attribute("id")
    assert last.locator(".badge").count() == 0


def test_it_fits_a_phone_and_is_accessible(site, news, open_page):
    tab = open_page(f"{site.url}/briefing", color_scheme="dark", **PHONE)
    tab.locator(".read").nth(1).tap()
    tab.locator(".why-here summary").first.tap()

    assert tab.locator(".top-bar [aria-label=Briefing]").is_visible()
    assert not scrolls_sideways(tab)
    assert accessibility_faults(tab) == []
