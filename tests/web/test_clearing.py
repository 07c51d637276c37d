"""Folded topics, and marking many stories at once."""

from datetime import timedelta

import pytest

from aggregator.clock import utc_now
from aggregator.store.reading.saved_searches import save_search
from aggregator.store.reading.tags import add_tag
from aggregator.store.reading.views import PAGE_SIZE
from tests.support.reading import document, headlines, press, texts

HOUR = timedelta(hours=1)


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture
def news(site, make):
    """Entry ids by headline, the latest first. The quake is one topic, and its last story is in no folder."""
    feeds, now = (make.feed(site.user, folder="News"), make.feed(site.user)), utc_now()
    ages = {"Budget": 1, "Quake toll": 2, "Ferry": 3, "Quake aid": 30, "Chess": 31, "Quake hits": 200}
    ids = {
        title: make.item(feeds[hours > 99], title, published=now - hours * HOUR)
        for title, hours in ages.items()
    }
    make.topic(site.user, *(key for title, key in ids.items() if "Quake" in title))
    return ids


def page_of(client, path="/"):
    return document(client.get(path))


def test_a_topic_is_one_row_that_opens_to_its_unread_stories(client, news):
    for path, held in (
        ("/", ["Quake toll", "Quake aid", "Quake hits"]),
        ("/folders/1", ["Quake toll", "Quake aid"]),
    ):
        page = page_of(client, path)
        assert texts(page, "headline") == ["Budget", "Quake toll", "Ferry", "Chess"]
        assert texts(page, "unfold") == [f"{len(held)} unread stories in this topic"]
        assert headlines(client, page.find_class("unfold")[0].get("href")) == held
    assert len(headlines(client, "/feeds/1")) == 5

    client.get(f"/stories/{news['Quake toll']}")
    assert headlines(client, "/") == ["Budget", "Ferry", "Quake aid", "Chess"]
    assert len(texts(press(client, page_of(client), "Story"), "headline")) == 5


def test_a_row_shows_the_leading_story_in_the_place_of_the_latest(site, client, make, news):
    report = make.item(make.feed(site.user), "Quake aid arrives", published=utc_now() - 30 * HOUR)
    make.story(site.user, news["Quake aid"], report)
    page = page_of(client)

    assert texts(page, "headline") == ["Budget", "Quake aid", "Ferry", "Chess"]
    assert "newest 2" in texts(page, "folded")[0]
    assert page_of(client, page.find_class("to-topic")[0].get("href")).xpath("//h1/text()") == ["Quake aid"]
    onward = page_of(client, f"/stories/{news['Quake aid']}").xpath("//a[@data-key='j']/@href")
    assert onward[0].startswith(f"/stories/{news['Ferry']}")
    press(client, page, "Mark everything above", 1)
    assert headlines(client, "/search?q=is:unread") == ["Quake toll", "Ferry", "Chess", "Quake hits"]


def test_a_new_story_in_a_read_topic_shows_as_new(site, client, make, news):
    opened = page_of(client)
    make.topic(
        site.user, news["Quake toll"], make.item(make.feed(site.user), "Quake rescue", published=utc_now())
    )
    assert texts(press(client, opened, "Mark them read"), "headline") == [
        "Quake rescue",
        "Budget",
        "Ferry",
        "Chess",
    ]


@pytest.mark.parametrize(
    ("path", "label", "place", "left"),
    [
        ("/", "Older than a day", 0, ["Budget", "Quake toll", "Ferry"]),
        ("/", "Older than a week", 0, ["Budget", "Quake toll", "Ferry", "Quake aid", "Chess"]),
        ("/feeds/1", "Older than a day", 0, ["Budget", "Quake toll", "Ferry", "Quake hits"]),
        ("/", "Mark everything above", 1, ["Quake toll", "Ferry", "Quake aid", "Chess", "Quake hits"]),
        ("/", "Mark everything above", 2, ["Ferry", "Chess"]),
        ("/all", "Mark everything above", 2, ["Ferry", "Quake aid", "Chess", "Quake hits"]),
        ("/folders/1", "Mark this page read (5 stories)", 0, ["Quake hits"]),
        ("/folders/1", "Mark them read", 0, ["Budget", "Ferry", "Chess", "Quake hits"]),
        ("/search?q=quake", "Mark all read", 0, ["Budget", "Ferry", "Chess"]),
    ],
)
def test_clearing_marks_what_it_says_and_can_be_undone(client, news, path, label, place, left):
    cleared = press(client, page_of(client, path), label, place)
    assert headlines(client, "/search?q=is:unread") == left
    press(client, cleared, "Undo")
    assert headlines(client, "/search?q=is:unread") == list(news)


def test_above_covers_earlier_pages_but_not_what_has_risen_since(site, client, make):
    feed, now = make.feed(site.user), utc_now()
    ids = [make.item(feed, f"Item {n}", published=now - (n + 1) * HOUR) for n in range(PAGE_SIZE + 4)]
    make.topic(site.user, ids[0], ids[-1])
    first = page_of(client)
    client.get(f"/stories/{ids[0]}")
    make.story(site.user, ids[-2], make.item(feed, "Late report", published=now))
    make.item(feed, "Arrival", published=now - HOUR / 2)
    second = page_of(client, first.xpath("//a[@rel='next']/@href")[0])
    assert texts(second, "headline") == ["Item 30", "Item 31", "Item 32"]
    press(client, second, "Mark everything above", 1)
    assert headlines(client, "/") == ["Item 32", "Arrival", "Item 31"]


def test_tags_and_saved_searches_count_their_unread_stories(site, client, database, news):
    with database.write() as db:
        add_tag(db, site.user.id, [news["Ferry"], news["Quake aid"]], "kept")
        save_search(db, site.user.id, "quake")
    assert client.get("/counts").json() == {"tag-kept": 2, "search-1": 3}
    assert page_of(client, "/tags/kept").xpath("string(//h1/span)") == "2"
    press(client, page_of(client, "/tags/kept"), "Mark all read")
    assert client.get("/counts").json() == {"search-1": 2}
    assert page_of(client, "/search?q=quake").xpath("string(//h1/span)") == "2"
    assert page_of(client, "/search").xpath("string(//main//*[@data-later-count])") == "2"


def test_folding_and_clearing_by_keyboard(site, news, open_page):
    expect = pytest.importorskip("playwright.sync_api").expect
    page = open_page(site.url)
    unread = page.locator(".story.unread > .headline")
    page.keyboard.type("jjx")
    expect(unread).to_have_text(["Budget", "Quake toll", "Quake aid", "Quake hits", "Ferry", "Chess"])
    page.keyboard.type("jm")
    expect(page.locator(".unfold")).to_have_text("2 unread stories in this topic")
    page.keyboard.type("xX")
    expect(page.locator(".toast")).to_contain_text("Marked 2 stories read")
    expect(unread).to_have_text(["Budget", "Ferry", "Chess"])
    page.keyboard.type("zjjU")
    expect(page.locator(".toast")).to_contain_text("Marked 4 stories read")
    expect(unread).to_have_text(["Chess"])
    expect(page.locator("h1 .count")).to_have_text("1")


def test_a_followed_topic_comes_first(client, news):
    topic = page_of(client, page_of(client).find_class("to-topic")[0].get("href"))
    press(client, topic, "Follow")
    assert headlines(client, "/") == ["Quake toll", "Budget", "Ferry", "Chess"]
    press(client, page_of(client), "Mark everything above", 0)
    assert len(headlines(client, "/search?q=is:unread")) == 6
    press(client, page_of(client), "Mark everything above", 1)
    assert headlines(client, "/") == ["Budget", "Ferry", "Chess"]
