"""Requests as each app's source makes them, and what it needs from the replies."""

import pytest

from aggregator.api.greader.ids import long_id
from aggregator.store.reading.rules import flag_entries
from aggregator.store.reading.tags import add_tag, list_tags
from aggregator.values import Enclosure, FeedItem
from tests.support.factory import NOON, store_and_deliver
from tests.support.sync import STATE, App

LABEL = "user/-/label/"


@pytest.fixture
def app(site):
    return App(site)


@pytest.fixture
def feed(site, make):
    return make.feed(site.user, folder="Town")


def tags_in(app):
    briefing, *own = (tag["label"] for tag in app.get("tag/list")["tags"] if tag.get("type") == "tag")
    assert briefing == "Briefing"
    return own


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("base", "agent"), [("/api/newsflash", "Mozilla/5.0 Firefox/72.0"), ("/api/greader.php", "NewsFlash")]
)
def test_newsflash_gets_items_that_it_can_decode_and_others_lose_no_field(app, feed, make, base, agent):
    key = make.item(feed, "Ferry", "It sails.")
    needed = {"origin", "id", "categories", "alternate", "timestampUsec", "crawlTimeMsec", "published"}

    for path in (f"stream/contents/{STATE}reading-list", "stream/items/contents"):
        stream = app.http.post(
            f"{base}/reader/api/0/{path}", data={"i": key}, headers={"User-Agent": agent}
        ).json()
        (item,) = stream["items"]
        assert "self" not in stream and "content" not in item and needed <= item.keys()
        assert "It sails." in item["summary"]["content"]

        usual = app.http.post(f"/api/greader.php/reader/api/0/{path}", data={"i": key}).json()
        assert usual["self"][0]["href"] and usual["items"][0]["content"] == item["summary"]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("typed", ["/", "/api/greader.php/"])
def test_rss_guard_finishes_its_first_sync(site, app, feed, typed):
    with site.database.write() as db:
        store_and_deliver(db, feed.feed_id, [FeedItem(f"Item {number}") for number in range(600)], NOON)
    base = f"{typed}api/greader.php"
    login = site.stranger().post(
        f"{base}/accounts/ClientLogin", data={"Email": "admin", "Passwd": app.password}
    )
    assert f"Auth={app.password}" in login.text

    query = {"output": "json", "n": 200_000, "s": STATE + "reading-list"}
    refs = app.http.get(f"{base}/reader/api/0/stream/items/ids", params=query).json()["itemRefs"]
    known = [long_id(int(ref["id"])) for ref in refs]
    pruned = [long_id(10**6 + number) for number in range(9999 - len(known))]
    reply = app.http.post(
        f"{base}/reader/api/0/stream/items/contents?output=json&n=200000", data={"i": known + pruned}
    )

    assert [item["id"] for item in reply.raise_for_status().json()["items"]] == known and len(known) == 600


@pytest.mark.sqlite_only
def test_attachments_reach_apps_that_read_only_the_text(app, feed, make):
    files = ("a.mp3?x=1&y=2", "%3Cb%3E.pdf", "shown.mp4", "small.jpg", "large.jpg")
    enclosures = tuple(Enclosure(f"https://post.example.org/{name}") for name in files)
    key = make.item(
        feed, content='<video src="https://post.example.org/shown.mp4"></video>', enclosures=enclosures
    )

    html = app.fever("items")["items"][0]["html"]

    assert html == app.post("stream/items/contents", i=key).json()["items"][0]["summary"]["content"]
    assert '<audio controls preload="none" src="https://post.example.org/a.mp3?x=1&amp;y=2">' in html
    assert ">&lt;b&gt;.pdf</a>" in html
    assert html.count("shown.mp4") == html.count("<img") == 1


def test_capy_finds_its_label_again_at_the_next_refresh(site, app, feed, make):
    key, other, muted = make.item(feed), make.item(feed), make.item(feed)
    with site.database.write() as db:
        flag_entries(db, site.user.id, [muted], hidden=True)

    assert app.post("edit-tag", i=[long_id(key), long_id(muted)], a=LABEL + "To read").text == "OK"

    assert tags_in(app) == ["To read"]
    assert (app.ids(LABEL + "To read"), app.ids(xt=LABEL + "To read")) == ([key, muted], [other])
    assert LABEL + "To read" in app.post("stream/items/contents", i=key).json()["items"][0]["categories"]
    assert site.client().get("/tags/To read").status_code == 200
    app.post("mark-all-as-read", s=LABEL + "To read")
    assert app.unread() == [other]
    app.post("edit-tag", i=[key, muted], r=LABEL + "to READ")
    assert tags_in(app) == []


def test_label_is_renamed_and_deleted(app, feed, make):
    app.post("edit-tag", i=make.item(feed), a=[LABEL + "one", LABEL + "two"])

    app.post("rename-tag", s=LABEL + "one", dest=LABEL + "first")
    app.post("disable-tag", s=LABEL + "two")

    assert tags_in(app) == ["first"]


def test_folder_and_tag_that_differ_in_case_stay_apart(site, app, feed, make):
    inside, tagged = make.item(feed), make.item(make.feed(site.user))
    app.post("edit-tag", i=tagged, a=LABEL + "town")

    assert (app.ids(LABEL + "Town"), app.ids(LABEL + "town")) == ([inside], [tagged])


def test_tag_outlives_the_folder_of_its_name(site, app, feed, make):
    inside, tagged = make.item(feed), make.item(make.feed(site.user))
    with site.database.write() as db:
        add_tag(db, site.user.id, [tagged], "Town")
    assert app.ids(LABEL + "Town") == [inside, tagged]

    app.post("subscription/edit", ac="unsubscribe", s=f"feed/{feed.id}")
    assert app.post("disable-tag", s=LABEL + "Town").text == "OK"

    with site.database.read() as db:
        assert list_tags(db, site.user.id) == [("Town", 1)]


@pytest.mark.sqlite_only
def test_netnewswire_is_shown_no_tag_as_a_folder(app, feed, make):
    app.post("edit-tag", i=make.item(feed), a=LABEL + "kept")
    app.http.headers["User-Agent"] = "NetNewsWire (RSS Reader; https://netnewswire.com/)"

    assert [tag["id"] for tag in app.get("tag/list")["tags"]] == [STATE + "starred", LABEL + "Town"]
