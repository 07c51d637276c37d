import json
import math
from datetime import UTC, datetime, timedelta

import pytest

from aggregator.polling.poll import poll_feeds
from aggregator.store.accounts.users import get_user
from aggregator.stories.group import group_items
from aggregator.values import Enclosure
from aggregator.web.times import ReaderClock
from tests.support.factory import NOON
from tests.support.grouped_reports import CHOIR, FERRY
from tests.support.http import Server, rss
from tests.support.pages import article
from tests.support.reading import document, headlines, press, texts
from tests.support.web import serving

PREFERENCES = {"strictness": "balanced", "time_zone": "UTC", "layout": "list", "theme": "system"}


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture
def ferry(site, make, database, settings):
    """The entries of two reports and a copy of the first, grouped by the worker."""
    reports = [(FERRY[0], "first"), (FERRY[1], "second"), (FERRY[0], "first?utm_source=feed")]
    entries = [
        make.item(
            make.feed(site.user),
            *report,
            NOON + timedelta(hours=n),
            url=f"https://{path[0]}.example.org/{path}",
        )
        for n, (report, path) in enumerate(reports)
    ]
    group_items(database, settings)
    return entries


def test_each_report_has_its_label_its_reason_and_a_link_to_the_lab(client, ferry):
    page = document(client.get(f"/stories/{ferry[0]}"))

    assert sorted(texts(page, "labels")) == ["Another report", "Copy by address", "Lead"]
    assert any("Alder" in reason for reason in texts(page, "reason"))
    assert "Shared words" in page.xpath("//details//td/text()")
    assert len(page.xpath("//a[starts-with(@href, '/lab/items?first=')]")) == 2


def test_the_total_of_the_signals_gives_the_score(client, ferry):
    page = document(client.get(f"/stories/{ferry[0]}"))

    total = float(page.xpath("string(//tfoot//td[last()])"))
    score = float(page.xpath("string(//dt[.='Score']/following-sibling::dd)"))
    assert 1 / (1 + math.exp(-total)) == pytest.approx(score, abs=0.01)


def test_only_new_unread_stories_of_the_list_are_counted_as_arrivals(site, client, make):
    feed, other = make.feed(site.user), make.feed(site.user)
    shown = make.item(feed)
    make.story(site.user, shown, make.item(other))
    make.story(site.user, make.item(feed), make.item(other))
    make.item(other)
    client.get(f"/stories/{make.item(feed)}")

    def arrived(**scope):
        return client.get("/stories/states", params={"shown": shown, **scope}).json()["arrived"]

    assert (arrived(), arrived(feed=feed.id)) == (2, 1)


def test_opening_a_story_reads_it_unless_the_browser_is_only_looking_ahead(client, ferry):
    client.get(f"/stories/{ferry[0]}", headers={"Sec-Purpose": "prefetch"})
    assert len(headlines(client, "/")) == 1

    page = document(client.get(f"/stories/{ferry[0]}"))
    assert headlines(client, "/") == []

    press(client, page, "Read")
    assert len(headlines(client, "/")) == 1


def test_an_id_that_was_merged_away_redirects(client, ferry):
    reply = client.get(f"/stories/{ferry[1]}?entry={ferry[1]}")

    assert reply.headers["location"] == f"/stories/{ferry[0]}?entry={ferry[1]}"


def test_a_star_keeps_the_version_that_was_being_read(client, ferry):
    press(client, document(client.get(f"/stories/{ferry[0]}?entry={ferry[1]}")), "Star")

    assert headlines(client, "/starred") == [FERRY[1][0]]


def test_a_starred_story_links_to_its_feed_only_while_that_is_followed(site, client, make):
    feed = make.feed(site.user)
    story = make.item(feed)
    client.submit(f"/stories/{story}/mark/star")

    def links():
        pages = (document(client.get(path)) for path in ("/starred", f"/stories/{story}"))
        return [page.find_class("source")[0].get("href") for page in pages]

    assert links() == [f"/feeds/{feed.id}"] * 2
    client.submit("/feeds/bulk", action="unsubscribe", feed=feed.id, confirmed="true")
    assert links() == [None, None]


def test_a_report_taken_out_unseen_returns_to_unread_until_that_is_undone(client, ferry):
    page = document(client.get(f"/stories/{ferry[0]}?entry={ferry[0]}"))

    page = press(client, page, "Not the same story", place=1)
    assert headlines(client, "/") == [FERRY[1][0]]

    assert len(texts(press(client, page, "Undo"), "labels")) == 3
    assert headlines(client, "/") == []


@pytest.mark.parametrize("query", ["", "choir"])
def test_a_merge_is_listed_exported_and_undone(site, client, make, ferry, query):
    make.item(make.feed(site.user), *CHOIR)

    merged = press(client, document(client.get(f"/stories/{ferry[0]}/merge?q={query}")), "Merge")

    assert "Merged by you" in " ".join(texts(merged, "labels"))
    exported = [json.loads(line) for line in client.get("/settings/corrections/export").text.splitlines()]
    assert CHOIR[0] in [item["title"] for item in exported]
    press(client, document(client.get("/settings/corrections")), "Undo")
    assert len(headlines(client, "/all")) == 2


def test_undoing_a_merge_leaves_the_other_story_unread(site, client, make):
    feed = make.feed(site.user)
    unread, reading = make.item(feed, *CHOIR), make.item(feed, *FERRY[0])
    client.get(f"/stories/{reading}")

    merged = document(client.submit(f"/stories/{reading}/merge/{unread}", follow=True))
    assert headlines(client, "/") == []
    press(client, merged, "Undo")

    assert headlines(client, "/") == [CHOIR[0]]


def test_a_muted_story_says_so_and_can_be_unmuted(client, ferry):
    page = document(client.submit(f"/stories/{ferry[0]}/mark/mute", follow=True))

    assert texts(page, "headline") == []
    assert "Muted" in texts(document(client.get("/all")), "badge")
    assert len(texts(press(client, page, "Undo"), "headline")) == 1


def test_enclosures_get_a_player_or_a_link(site, client, make):
    files = [("talk.mp3", ""), ("film", "video/mp4"), ("notes.pdf", "application/pdf")]
    enclosures = tuple(Enclosure(f"https://media.example.org/{name}", kind) for name, kind in files)
    story = make.item(make.feed(site.user), enclosures=enclosures)

    page = document(client.get(f"/stories/{story}"))

    assert [player.tag for player in page.xpath("//*[@controls]")] == ["audio", "video"]
    assert texts(page, "attachment") == ["talk.mp3", "film", "notes.pdf"]


def test_full_text_comes_on_demand_and_a_failure_keeps_the_feeds_text(site, client, make, database, settings):
    with Server() as server:
        server.add("/Found", article("Found"))
        make.feed(
            site.user, server.add("/feed", rss("Found", "Gone", site=server.url(""))), allow_private=True
        )
        poll_feeds(database, settings, everything=True)
        found, gone = (
            press(client, document(client.get(link)), "Full text")
            for link in document(client.get("/")).xpath("//h2/a/@href")
        )

    assert "next edition" in texts(found, "prose")[0]
    assert texts(gone, "prose") == ["Gone, in full."]
    assert "HTTP 404" in texts(gone, "flash")[0]


def test_turning_grouping_off_shows_every_item(client, ferry, database, settings):
    client.submit("/settings", **PREFERENCES)
    group_items(database, settings)

    assert len(headlines(client, "/")) == 3


def test_times_follow_the_readers_zone_and_an_unknown_zone_changes_nothing(site, client, make, database):
    story = make.item(make.feed(site.user))

    client.submit("/settings", **PREFERENCES | {"time_zone": "Asia/Kolkata"})
    refused = client.submit("/settings", **PREFERENCES | {"time_zone": "../etc/passwd", "theme": "dark"})

    assert refused.status_code == 400
    assert document(client.get(f"/stories/{story}")).findtext(".//time").endswith("17:30")
    with database.read() as db:
        assert get_user(db, site.user.id).preferences.theme == "system"


@pytest.mark.parametrize(
    ("minutes", "words"),
    [
        (0, "just now"),
        (5, "5 min ago"),
        (-5, "in 5 min"),
        (180, "3 h ago"),
        (2880, "27 Mar"),
        (200_000, "10 Nov 2025"),
    ],
)
def test_ages_are_true_across_a_clock_change(minutes, words):
    now = datetime(2026, 3, 29, 2, tzinfo=UTC)

    assert ReaderClock(now, "Europe/Berlin").ago(now - timedelta(minutes=minutes)).striptags() == words


def test_every_address_keeps_the_prefix_of_a_proxy(ferry, database, settings):
    server = settings.server.model_copy(update={"public_url": "https://example.org/news"})
    with serving(settings.model_copy(update={"server": server}), database) as prefixed:
        client = prefixed.client()
        for path in (
            "",
            "feeds/1",
            "settings",
            *(f"stories/{ferry[0]}{end}" for end in ("", "/merge", "/article")),
        ):
            addresses = document(client.get(f"/news/{path}")).xpath(
                "//@href | //@src | //@action | //@formaction"
            )
            assert [each for each in addresses if not each.startswith(("/news/", "https://", "#"))] == []
        assert client.get("/news/manifest.webmanifest").json()["start_url"] == "/news/"
