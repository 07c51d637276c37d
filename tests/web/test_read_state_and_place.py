"""What is read stays as the reader left it, and every way out of a story leads to the list it came from."""

from datetime import timedelta

import pytest

from aggregator.store.grouping.members import mark_placed
from aggregator.store.reading.views import PAGE_SIZE
from aggregator.stories.group import group_items
from tests.support.factory import NOON
from tests.support.grouped_reports import FERRY
from tests.support.reading import document, headlines, press, texts

HOUR = timedelta(hours=1)


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture
def feed(site, make):
    return make.feed(site.user, title="Courier", folder="News")


@pytest.fixture
def pair(site, make, feed):
    """The entries of one story: its lead, and a report of two days later."""
    entries = (
        make.item(feed, "Ferry lead"),
        make.item(make.feed(site.user), "Ferry later", "", NOON + 48 * HOUR),
    )
    make.story(site.user, *entries)
    return entries


def follow(client, page, path):
    return document(client.get(page.xpath(f"{path}/@href")[0], follow_redirects=True))


def first_story(client, path):
    return follow(client, document(client.get(path)), "//h2[@class='headline']/a")


WAYS_WITHIN = {
    "next version": lambda client, page: follow(client, page, "//a[contains(@data-key, 'n')]"),
    "timeline": lambda client, page: follow(client, page, "//a[@class='report']"),
    "tags": lambda client, page: press(client, page, "Save"),
    "star": lambda client, page: press(client, page, "Star"),
    "merge page": lambda client, page: follow(
        client, follow(client, page, "//a[contains(., 'Merge with')]"), "//p[@class='lede']/a"
    ),
}


def test_a_story_marked_unread_stays_so_within_its_page(client, pair):
    page = first_story(client, "/")
    client.submit(f"/stories/{pair[0]}/mark/unread")

    for name, way in WAYS_WITHIN.items():
        page = way(client, page)
        assert headlines(client, "/") == ["Ferry lead"], name


def test_back_leads_to_the_list_that_the_story_was_opened_from(client, feed, pair):
    client.submit(f"/stories/{pair[0]}/mark/star")
    client.submit(f"/stories/{pair[0]}/tags", tags="to keep")
    lists = ["/front", "/", "/all", "/starred", "/history", "/tags/to%20keep", "/search?q=ferry"]

    for path in [*lists, "/folders/1?show=all", f"/feeds/{feed.id}?show=all"]:
        client.submit(f"/stories/{pair[0]}/mark/{'read' if path == '/history' else 'unread'}")
        page = first_story(client, path)
        for name in ("next version", "tags", "merge page"):
            page = WAYS_WITHIN[name](client, page)
        assert page.xpath("//a[@data-back]/@href") == [f"{path}#story-{pair[0]}"]


def test_the_next_story_is_the_lists_own_and_keeps_its_page(client, make, feed):
    for story in [make.item(feed, f"Item {n}", published=NOON + n * HOUR) for n in range(PAGE_SIZE + 2)][:2]:
        client.submit(f"/stories/{story}/mark/read")
    second_page = document(client.get("/all")).xpath("//a[@rel='next']/@href")[0]

    page = follow(client, first_story(client, second_page), "//a[@class='following']")

    assert page.findtext(".//h1") == "Item 0"
    assert page.xpath("//a[@data-back]/@href")[0].startswith(f"{second_page}#")


def test_back_never_leaves_the_site(client, pair):
    page = document(client.get(f"/stories/{pair[0]}", params={"from": "//example.org"}))

    assert page.xpath("//a[@data-back]/@href") == [f"/#story-{pair[0]}"]


def test_starred_opens_the_starred_report(client, pair):
    client.submit(f"/stories/{pair[1]}/mark/star")

    assert first_story(client, "/starred").findtext(".//h1") == "Ferry later"


def test_a_headline_has_its_own_reports_date(client, make, feed, pair):
    row = document(client.get("/")).find_class("story")[0]
    choice = document(client.get(f"/stories/{make.item(feed)}/merge")).find_class("choices")[0]

    assert [time[:10] for time in row.xpath(".//time/@datetime")] == ["2026-03-02", "2026-03-04"]
    assert "latest 4 Mar" in texts(row, "others")[0]
    assert choice.xpath(".//time/@datetime") == ["2026-03-02T12:00:00Z"]


@pytest.mark.parametrize(
    ("before", "mark"), [("unread", "read"), ("read", "unread"), ("unread", "mute"), ("mute", "unmute")]
)
def test_every_mark_can_be_undone(client, pair, before, mark):
    def state():
        return [headlines(client, path) for path in ("/", "/history", "/search?q=is:muted")]

    client.submit(f"/stories/{pair[0]}/mark/{before}")
    earlier = state()

    page = document(client.submit(f"/stories/{pair[0]}/mark/{mark}", follow=True))
    assert state() != earlier
    press(client, page, "Undo")
    assert state() == earlier


def test_a_list_says_that_grouping_is_under_way_until_it_has_finished(client, make, feed, database, settings):
    make.item(feed), make.item(feed)

    def to_go():
        return [document(client.get(path)).xpath("//*[@id='grouping']//b/text()") for path in ("/", "/front")]

    assert to_go() == [["2"], ["2"]]
    group_items(database, settings)
    assert to_go() == [[], []]


def test_undoing_a_merge_makes_the_unread_side_unread_again_whatever_was_clicked_since(client, make, feed):
    unread, read = make.item(feed, "Not yet read"), make.item(feed, "Read")
    client.get(f"/stories/{read}")
    client.submit(f"/stories/{read}/merge/{unread}")

    press(client, first_story(client, "/all"), "Undo the merge")

    assert headlines(client, "/") == ["Not yet read"]


def test_a_report_that_returns_to_its_story_is_not_new_there(client, make, site, database, settings):
    for report in FERRY[:2]:
        make.item(make.feed(site.user), *report)
    group_items(database, settings)

    page = press(client, press(client, first_story(client, "/"), "Not the same story", place=1), "Undo")

    assert sorted(texts(page, "labels")) == ["Another report", "Lead"]


def test_taking_out_the_report_that_linked_two_others_leaves_them_together(client, make, site, database):
    link, *rest = (make.item(make.feed(site.user)) for _ in range(3))
    make.story(site.user, link, *rest)  # no score holds the rest together
    with database.write() as db:
        mark_placed(db, [link, *rest])

    page = press(client, first_story(client, "/"), "Not the same story")

    assert len(texts(page, "labels")) == 2
    assert len(headlines(client, "/all")) == 2


def test_a_missing_page_has_the_readers_theme_and_a_stranger_gets_no_sidebar(site):
    client = site.client(site.user)
    client.submit("/settings", strictness="balanced", time_zone="UTC", layout="list", theme="dark")

    assert 'data-theme="dark"' in client.get("/nowhere").text
    assert 'id="sidebar"' not in site.stranger().get("/nowhere").text


def test_a_browsers_zone_never_overrules_one_that_is_set(client):
    for zone in ("Mars/Olympus", "Asia/Tokyo", "Europe/Paris"):
        client.submit("/settings/first-zone", time_zone=zone)

    assert document(client.get("/settings")).xpath("//select[@name='time_zone']")[0].value == "Asia/Tokyo"


def test_every_list_honours_cards_and_oldest_first(client, make, feed):
    for hour in range(2):
        story = make.item(
            feed, f"Ferry {hour}", published=NOON + hour * HOUR, image_url="https://example.org/a.png"
        )
        client.submit(f"/stories/{story}/mark/star")
        client.submit(f"/stories/{story}/tags", tags="kept")
    client.submit("/settings/lists?layout=cards&oldest_first=true")

    for path in ("/", "/all", "/starred", "/tags/kept", "/folders/1", f"/feeds/{feed.id}", "/search?q=ferry"):
        assert headlines(client, path) == ["Ferry 0", "Ferry 1"], path
        assert len(document(client.get(path)).find_class("cards")[0].find_class("picture")) == 2, path
