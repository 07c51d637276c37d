import html
import io
import re

import feedparser
import pytest

from aggregator.clock import utc_now
from aggregator.feeds.parsing import parse_feed
from aggregator.library.editing import change_subscription, unsubscribe
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.grouping.members import mark_placed
from aggregator.store.outputs.output_feeds import list_output_feeds
from aggregator.store.reading.read_state import mute_stories, star_entries
from aggregator.store.reading.tags import add_tag
from aggregator.store.topics.queue import mark_judged
from aggregator.values import Enclosure
from tests.support.factory import NOON

PAGE = "/settings/outputs"


def publish(site, view="all", q=""):
    page = site.client().submit(f"{PAGE}/feeds", follow=True, view=view, q=q).text
    return re.findall(r"/out/\w+\.atom", page)[-1]


def read(site, path):
    reply = site.stranger().get(path)
    feed = feedparser.parse(io.BytesIO(reply.content), response_headers=dict(reply.headers))
    assert not feed.bozo and feed.version == "atom10"
    return feed.entries


def ids(site, path):
    return [entry.id for entry in read(site, path)]


def test_story_is_one_entry_in_both_formats(site, make):
    bugle, echo = make.feed(site.user, title="Bugle"), make.feed(site.user, title="Echo")
    sound = Enclosure("https://example.org/a.mp3", "audio/mpeg", 10)
    lead = make.item(bugle, "Fish & <chips>\x0b\uffff", "Fried.", enclosures=(sound,))
    make.story(site.user, lead, make.item(echo, url="https://echo.example.org/fish"))
    path = publish(site)

    (entry,) = read(site, path)
    reply = site.stranger().get(path.replace(".atom", ".json"))
    (item,) = reply.json()["items"]

    assert (html.unescape(entry.title), entry.author, entry.id) == ("Fish & <chips>", "Bugle", item["id"])
    assert entry.enclosures[0].href == item["attachments"][0]["url"] == sound.url
    assert all(
        "https://echo.example.org/fish" in each for each in (entry.content[0].value, item["content_html"])
    )
    assert len(parse_feed(reply.content, str(reply.url)).items) == 1


def test_each_view_has_its_own_stories(site, make, database):
    arts, other = make.feed(site.user, folder="Arts"), make.feed(site.user)
    make.item(arts, "Opera")
    starred, tagged, muted, _ = (make.item(other, title) for title in ("Star", "Tag", "Mute", "Harbour"))
    with database.write() as db:
        star_entries(db, site.user.id, [starred], NOON)
        add_tag(db, site.user.id, [tagged], "to: read")
        mute_stories(db, site.user.id, [muted])
        folder_id = get_subscription(db, site.user.id, arts.id).folder_id

    def titles(view, q=""):
        return [entry.title for entry in read(site, publish(site, view, q))]

    assert titles("all") == ["Harbour", "Tag", "Star", "Opera"]
    assert titles("starred") == ["Star"]
    assert titles("tag:to: read") == ["Tag"]
    assert titles(f"folder:{folder_id}") == ["Opera"]
    assert titles("search", "harbour") == ["Harbour"]


def test_id_survives_a_new_lead_a_merge_and_the_loss_of_its_first_item(site, make, database):
    feeds = [make.feed(site.user) for _ in range(3)]
    older, first = make.item(feeds[0], "Old quay"), make.item(feeds[1], "Harbour opens")
    path = publish(site, "search", "harbour")
    published = ids(site, path)

    late = make.item(feeds[2], "Harbour at last")
    make.story(site.user, older, first, late)
    with database.write() as db:
        change_subscription(db, site.user.id, feeds[2].id, NOON, preferred=True)
    assert [(entry.id, entry.title) for entry in read(site, path)] == [(published[0], "Harbour at last")]

    with database.write() as db:
        unsubscribe(db, site.user.id, feeds[1].id)
    assert ids(site, path) == published


def test_part_split_off_gets_an_id_of_its_own(site, make):
    feed = make.feed(site.user)
    first, second = make.item(feed), make.item(feed)
    make.story(site.user, first, second)
    path = publish(site)
    (whole,) = ids(site, path)

    make.story(site.user, second)

    new, kept = ids(site, path)
    assert kept == whole != new


def test_entry_waits_until_it_is_grouped(site, make, database):
    entry = make.item(make.feed(site.user), published=utc_now())
    path = publish(site)
    assert read(site, path) == []

    with database.write() as db:
        mark_placed(db, [entry])
        mark_judged(db, [entry])
    assert len(read(site, path)) == 1


@pytest.mark.parametrize(
    ("given", "asked"), [("etag", "if-none-match"), ("last-modified", "if-modified-since")]
)
def test_conditional_request(given, asked, site, make):
    feed, client = make.feed(site.user), site.stranger()
    first = make.item(feed)
    path = publish(site)
    condition = {asked: client.get(path).headers[given]}
    assert client.get(path, headers=condition).status_code == 304
    assert client.get(path, headers={asked: "nonsense"}).status_code == 200

    make.story(site.user, first, make.item(feed))
    assert client.get(path, headers=condition).status_code == 200


def test_revoked_feed_is_gone(site, database):
    path = publish(site)
    with database.read() as db:
        (feed,) = list_output_feeds(db, site.user.id)

    site.client().submit(f"{PAGE}/feeds/{feed.id}/revoke")

    assert site.stranger().get(path).status_code == 404


@pytest.mark.parametrize("view", ["search", "folder:x", "folder:99999999999999999999999", "tag: ", "other"])
@pytest.mark.sqlite_only
def test_view_that_does_not_exist_is_refused(view, site):
    assert site.client().submit(f"{PAGE}/feeds", view=view).status_code in (400, 404)


def test_a_feed_with_no_title_does_not_give_away_its_address(site, make):
    feeds = [make.feed(site.user, f"https://paid{number}.example.org/feed?key=sesame") for number in range(2)]
    make.story(site.user, *map(make.item, feeds))

    text = site.stranger().get(publish(site)).text

    assert "paid0.example.org" in text and "paid1.example.org" in text and "sesame" not in text


def test_by_topic_new_stories_share_a_new_entry_and_keep_to_the_folder(site, make):
    town, private = make.feed(site.user, folder="Town"), make.feed(site.user)
    secret = make.story(site.user, make.item(private, "Secret"), make.item(private, "Secret too"))
    topic = make.topic(site.user, secret, make.item(town, "Quake"), make.item(town, "Toll"))
    make.item(town, "Chess")
    page = site.client().submit(f"{PAGE}/feeds", follow=True, view="folder:1", by_topic="true").text
    (path,) = re.findall(r"/out/\w+\.atom", page)

    chess, toll = read(site, path)
    assert (chess.title, toll.title) == ("Chess", "Toll") and ">Quake</a>" in toll.content[0].value

    make.topic(site.user, topic, make.item(town, "Rescue"), make.item(town, "Aid"))
    aid, *earlier = read(site, path)
    assert earlier == [chess, toll] and aid.id not in (chess.id, toll.id)
    assert re.findall(r">(\w+)</a>", aid.content[0].value) == ["Rescue"]
    assert "Secret" not in site.stranger().get(path).text
