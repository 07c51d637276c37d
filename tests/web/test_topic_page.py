from datetime import timedelta

import pytest

from aggregator.clock import utc_now
from aggregator.store.reading.read_state import mark_stories_read
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.factory import NOON
from tests.support.grouped_reports import FERRY
from tests.support.reading import document, headlines, press, texts

LINE = "You read up to here"


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture
def affair(site, make):
    """`affair(size, read)` gives the ids of "Day 0", "Day 1" and so on. The first is the topic's too."""

    def build(size, read=()):
        feed = make.feed(site.user, title="Harbour Post")
        stories = [make.item(feed, f"Day {n}", published=NOON + timedelta(days=n)) for n in range(size)]
        make.topic(site.user, *stories)
        with site.database.write() as db:
            mark_stories_read(db, site.user.id, [stories[n] for n in read], utc_now())
        return stories

    return build


def listed(page):
    found = page.xpath("//*[@class='read-line'] | //article/*[@class='headline']")
    return [each.text_content().strip() for each in found]


def days(*numbers):
    return [f"Day {n}" for n in numbers]


def follow(client, page, rel):
    return document(client.get(page.xpath("//a[@rel=$rel]/@href", rel=rel)[0]))


def test_all_that_is_new_is_above_the_line_and_a_timeline_keeps_to_time(client, affair):
    topic = affair(4, read=[0, 2])[0]

    latest = document(client.get(f"/topics/{topic}"))

    assert listed(latest) == [*days(3, 1), LINE, *days(2, 0)]
    assert latest.xpath("string(//h1)") == "Day 3"
    assert texts(latest, "coverage") == ["1 source: Harbour Post Harbour Post4"]
    assert listed(document(client.get(f"/topics/{topic}?order=timeline"))) == ["Day 0", LINE, *days(1, 2, 3)]


def test_an_old_id_redirects_and_a_bad_position_is_refused(client, affair):
    topic, other = affair(2)

    assert (
        client.get(f"/topics/{other}?order=timeline").headers["location"] == f"/topics/{topic}?order=timeline"
    )
    assert client.get(f"/topics/{topic}?after=soon").status_code == 400
    assert client.get(f"/topics/{10**30}").status_code == 404


@pytest.mark.sqlite_only
def test_a_long_topic_comes_in_parts_that_reading_does_not_shift(site, make, client, affair):
    stories = affair(70, read=range(35))
    make.story(site.user, stories[36], make.item(make.feed(site.user), published=NOON + timedelta(days=36)))

    first = document(client.get(f"/topics/{stories[0]}"))
    timeline = document(client.get(f"/topics/{stories[0]}?order=timeline"))
    client.get(f"/stories/{stories[69]}")

    assert listed(first) == days(*range(69, 39, -1))
    assert first.xpath("//*[@class='developments']//a/text()") == ["Day 36"]
    assert listed(follow(client, first, "next"))[:7] == [*days(39, 38, 37, 36, 35), LINE, "Day 69"]
    assert listed(timeline)[:4] == [*days(33, 34), LINE, "Day 35"]
    assert listed(follow(client, timeline, "prev")) == days(*range(3, 33))
    assert listed(follow(client, timeline, "next")) == days(*range(63, 70))


def test_marking_read_spares_what_came_or_was_merged_in_since_and_can_be_undone(site, make, client, affair):
    feed = make.feed(site.user)
    older = make.item(feed, "Merged in")
    topic = affair(3, read=[0])[0]
    page = document(client.get(f"/topics/{topic}"))
    make.topic(site.user, topic, older, make.item(feed, "Came later"))

    def unread():
        page = document(client.get(f"/topics/{topic}"))
        return sorted(texts(row, "headline")[0] for row in page.find_class("unread"))

    done = press(client, page, "Mark all 2 read")
    assert unread() == ["Came later", "Merged in"]
    press(client, done, "Undo")
    assert unread() == ["Came later", *days(1, 2), "Merged in"]


def test_a_mute_is_undone_to_what_was_before_and_can_be_ended_in_settings(client, affair):
    path = f"/topics/{affair(2)[0]}"
    followed = press(client, document(client.get(path)), "Follow")

    muted = press(client, followed, "Mute")
    assert (headlines(client, "/"), listed(muted)) == ([], days(1, 0))
    assert "Following" in texts(press(client, muted, "Undo"), "badge")

    press(client, followed, "Mute")
    press(client, document(client.get("/settings/topics")), "Unmute")
    assert headlines(client, "/")
    assert headlines(client, "/settings/topics") == []


def test_a_story_is_moved_out_and_in_and_a_second_click_still_offers_undo(client, affair):
    topic, _, story = affair(3)
    page = document(client.get(f"/stories/{story}"))
    assert page.find_class("topic-card")[0].get("href") == f"/topics/{topic}"

    press(client, page, "Not this topic")
    alone = press(client, page, "Not this topic")
    assert not alone.find_class("topic-card")
    assert press(client, alone, "Undo").find_class("topic-card")

    press(client, page, "Not this topic")
    assert headlines(client, f"/stories/{story}/topic?q=day") == ["Day 1"]
    moved = press(client, document(client.get(f"/stories/{story}/topic")), "Move here")
    assert moved.find_class("topic-card")
    assert headlines(client, "/settings/topics") == days(2, 2)


def test_a_story_quotes_what_others_add_as_text(site, make, client):
    added = "The ferry stoppage cost <Dunmarrow> oyster farms 2.4 million crowns, Ilse Varga estimates."
    lead = make.item(make.feed(site.user), *FERRY[0])
    content = f"<p>{FERRY[1][1]} {added.replace('<', '&lt;')}</p>"
    make.story(site.user, lead, make.item(make.feed(site.user), FERRY[1][0], content=content))

    for path in (f"/stories/{lead}", f"/stories/{lead}/article"):
        assert document(client.get(path)).xpath("//*[@class='additions']//blockquote/p/text()") == [added]


@pytest.mark.sqlite_only
def test_a_story_of_many_reports_lists_them_in_parts(site, make, client):
    feed = make.feed(site.user)
    reports = [make.item(feed, f"Report {n}") for n in range(35)]
    make.story(site.user, *reports)

    first = document(client.get(f"/stories/{reports[0]}?entry={reports[29]}"))
    second = document(client.get(first.xpath("//a[@data-key='n']/@href")[0]))

    assert (len(texts(first, "report")), texts(first, "more-reports")) == (30, ["5 later reports"])
    assert texts(second, "report") == [f"Report {n}" for n in range(30, 35)]


@pytest.mark.sqlite_only
def test_a_topic_is_read_by_keyboard_on_a_narrow_screen(site, make, affair, open_page):
    stories = affair(3, read=[0])
    make.item(make.feed(site.user), "Another affair", published=NOON + timedelta(hours=36))
    page = open_page(f"{site.url}/stories/{stories[0]}", **PHONE)

    def key(name, then):
        with page.expect_navigation():
            page.keyboard.press(name)
        page.get_by_text(then).first.wait_for()
        page.wait_for_load_state()

    key("t", LINE)
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
    key("M", "Unmute")
    key("z", LINE)
    page.keyboard.press("j")
    key("Enter", "Part of a topic")
    assert page.locator(".following .headline").inner_text() == "Day 1"
    key("t", LINE)
    key("A", "Marked 1 story read.")
    assert page.locator(".story .headline").all_inner_texts() == ["Another affair"]
