from datetime import timedelta

import pytest

from aggregator.store.reading.views import PAGE_SIZE
from aggregator.web.paths import local_path
from tests.support.factory import NOON
from tests.support.reading import document, headlines, press, texts


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture
def feed(site, make):
    return make.feed(site.user, title="Courier", folder="News")


def publish(make, feed, count):
    return [make.item(feed, f"Item {n}", published=NOON + timedelta(minutes=n)) for n in range(count)]


def next_page(client, page):
    return document(client.get(page.xpath("//a[@rel='next']/@href")[0]))


def test_with_no_feeds_the_first_page_says_how_to_begin(client):
    assert document(client.get("/")).xpath("//form[@action='/feeds/add']")


def test_paging_skips_and_repeats_nothing_while_stories_are_marked(client, make, feed):
    ids = publish(make, feed, PAGE_SIZE + 3)
    first = document(client.get("/"))
    for story in ids[-5:]:
        client.submit(f"/stories/{story}/mark/read")

    assert texts(next_page(client, first), "headline") == ["Item 2", "Item 1", "Item 0"]


def test_mark_all_read_spares_what_came_after_the_first_page_and_can_be_undone(client, make, feed):
    ids = publish(make, feed, PAGE_SIZE + 3)
    client.submit(f"/stories/{ids[0]}/mark/read")
    first = document(client.get("/"))
    make.item(feed, "Never shown", published=NOON + timedelta(days=1))

    marked = press(client, next_page(client, first), "Mark all read")

    assert texts(marked, "headline") == ["Never shown"]
    assert texts(marked, "flash") == [f"Marked {PAGE_SIZE + 2} stories read. Undo"]
    press(client, marked, "Undo")
    assert headlines(client, "/history") == ["Item 0"]
    assert texts(document(client.get("/")), "flash") == []


def test_mark_all_read_stays_within_its_feed_or_folder(site, client, make, feed):
    make.item(feed, "In the feed")
    make.item(make.feed(site.user, folder="News"), "In the folder")
    make.item(make.feed(site.user), "Elsewhere")

    page = press(client, document(client.get(f"/feeds/{feed.id}")), "Mark all read")
    assert sorted(headlines(client, "/")) == ["Elsewhere", "In the folder"]
    press(client, document(client.get(page.xpath("//*[@class='folder']/a/@href")[0])), "Mark all read")
    assert headlines(client, "/") == ["Elsewhere"]


def test_marking_a_page_read_leads_to_the_rest(client, make, feed):
    publish(make, feed, PAGE_SIZE + 1)

    assert texts(press(client, document(client.get("/")), "Mark this page read"), "headline") == ["Item 0"]
    assert headlines(client, "/") == ["Item 0"]


def test_a_report_that_joined_after_the_page_was_drawn_shows_as_one_more_source(site, client, make, feed):
    first = make.item(feed)
    page = document(client.get("/"))
    make.story(site.user, first, make.item(make.feed(site.user, title="Tribune")))

    press(client, page, "Read")

    assert headlines(client, "/") == []
    assert texts(document(client.get("/all")), "others")[0].startswith("1 more source \u2068Tribune")


def test_a_feed_shows_its_own_report_of_a_shared_story(site, client, make, feed):
    other = make.feed(site.user)
    make.story(site.user, make.item(feed, "The lead"), make.item(other, "Our version"))

    page = document(client.get(f"/feeds/{other.id}"))

    assert texts(page, "headline") == ["Our version"]
    story = document(client.get(page.find_class("headline")[0][0].get("href")))
    assert story.findtext(".//h1") == "Our version"


def test_sidebar_counts_a_story_once_and_marks_the_open_feed(site, client, make, feed):
    other = make.feed(site.user, folder="News")
    make.story(site.user, make.item(feed), make.item(other))

    page = document(client.get(f"/feeds/{other.id}"))

    assert {count.text for count in page.xpath("//*[@data-count]")} == {"1"}
    assert page.xpath("//nav//a[@aria-current]/@href") == [f"/feeds/{other.id}"]


def test_order_and_layout_switches_are_remembered(client, make, feed):
    make.item(feed, "Older", image_url="https://pictures.example.org/a.png")
    make.item(feed, "Newer", published=NOON + timedelta(hours=1))

    press(client, press(client, document(client.get("/")), "Show the oldest first"), "Show as cards")

    page = document(client.get("/all"))
    assert texts(page, "headline") == ["Older", "Newer"]
    assert page.find_class("picture")[0].get("src").startswith(f"/feeds/{feed.id}/image?")


def test_front_page_puts_the_most_reported_story_first(site, client, make, feed):
    make.story(site.user, make.item(feed, "Big news"), make.item(make.feed(site.user)))
    make.item(feed, "Small news", published=NOON + timedelta(hours=1))

    assert headlines(client, "/front") == ["Big news", "Small news"]


@pytest.mark.parametrize("tag", ["to read", "a/b?c#d", "50%", "日本"])
def test_any_tag_leads_from_the_sidebar_to_its_stories(client, make, feed, tag):
    story = make.item(feed, "Tagged")
    make.item(feed, "Not tagged")

    page = document(client.submit(f"/stories/{story}/tags", tags=f" {tag}, ", follow=True))

    assert headlines(client, page.xpath("//nav//a[bdi=$tag]/@href", tag=tag)[0]) == ["Tagged"]


def test_text_from_a_feed_stays_text(site, client, make):
    markup = '"><script>alert(1)</script>'
    feeds = [make.feed(site.user, title=markup, folder=markup) for _ in range(2)]
    story = make.story(
        site.user, *(make.item(feed, markup, markup, content="", author=markup) for feed in feeds)
    )

    for path in ("/", f"/feeds/{feeds[0].id}", f"/stories/{story}", f"/stories/{story}/article"):
        page = document(client.get(path))
        assert page.xpath("//script[not(@src)]") == []
        assert markup in page.text_content()


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/?after=soon", 400),
        ("/?shown=-1", 422),
        ("/nowhere", 404),
        ("/folders/999", 404),
        ("/tags/%00", 404),
        (f"/feeds/{10**30}", 404),
        (f"/feeds/{10**30}/icon", 404),
        (f"/stories/{10**30}", 404),
        ("/stories/x/article", 404),
        ("/static/..%2Fapp.py", 404),
        ("/static/LICENSE-fonts.css", 404),
    ],
)
def test_a_wrong_address_gets_a_page_that_says_so(client, path, status):
    reply = client.get(path)

    assert reply.status_code == status
    assert 'role="alert"' in reply.text


@pytest.mark.parametrize(
    "back", ["//example.org", "/\\example.org", "https://example.org", "/\t/example.org", ""]
)
def test_a_form_cannot_lead_to_another_site(back):
    assert local_path(back) == "/"


def test_only_a_whole_page_uses_up_a_notice(client, make, feed):
    story = make.item(feed)
    client.submit("/stories/read-all", shown=story)

    client.get(f"/stories/{story}/article")
    client.get(f"/feeds/{feed.id}/icon", headers={"Accept": "image/webp,*/*"})

    assert texts(document(client.get("/")), "flash") == ["Marked 1 story read. Undo"]


@pytest.mark.parametrize(
    ("query", "named"),
    [("date:28/02/2026", "date:28/02/2026"), ("ferry -After:1m", "-After:1m"), ('after:7d "date:x"', None)],
)
@pytest.mark.sqlite_only
def test_a_search_says_which_part_is_no_date(client, feed, query, named):
    page = document(client.get("/search", params={"q": query}))

    assert page.xpath("//p[contains(., 'names no date')]/bdi/text()") == ([named] if named else [])


def test_a_row_leaves_out_what_link_sharing_sites_give_for_a_summary(client, make, feed):
    make.item(feed, "Shared link", "Article URL: https://example.org/a Points: 12")
    make.item(feed, "Posted link", "submitted by /u/someone [link] [comments]")
    make.item(feed, "Report", "The ferry sails again.")

    assert texts(document(client.get("/")), "summary") == ["The ferry sails again."]
