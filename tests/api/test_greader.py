import json
from datetime import timedelta

import feedparser
import pytest

from aggregator.api.greader.ids import entry_ids
from aggregator.values import Enclosure, FeedItem
from tests.support.factory import NOON, store_and_deliver
from tests.support.http import Server, rss
from tests.support.sync import STATE, App

HOUR = timedelta(hours=1)
SECONDS = int(NOON.timestamp())


@pytest.fixture
def app(site):
    return App(site)


@pytest.fixture
def feed(site, make):
    return make.feed(site.user, "https://post.example.org/feed?a=1", title="Post", folder="Town/Port")


def folders(app):
    listed = app.get("subscription/list")["subscriptions"]
    return {each["title"]: [label["label"] for label in each["categories"]] for each in listed}


@pytest.mark.parametrize("base", ["", "/", "/api/greader.php", "/api/greader.php/"])
def test_login_and_tokens(site, app, base):
    client, login = site.stranger(), {"Email": "admin", "Passwd": app.password}
    base = site.url + base
    lines = client.post(f"{base}/accounts/ClientLogin", data=login).text.splitlines()
    token = dict(line.split("=") for line in lines)["Auth"]
    header = {"Authorization": f"GoogleLogin auth={token}"}
    api = f"{base}/reader/api/0"

    assert token.isalnum()
    assert (
        client.post(f"{base}/accounts/ClientLogin", params=login | {"output": "json"}).json()["Auth"] == token
    )
    assert client.get(f"{api}/token", headers=header).text == token
    assert client.get(f"{api}/user-info", headers=header).json()["userName"] == "admin"
    for sent in ("", "x", token):
        assert client.post(f"{api}/edit-tag", data={"T": sent}, headers=header).text == "OK"
    assert client.post(f"{api}/stream/items/contents", data={"T": token}).json()["items"] == []
    refused = client.post(f"{api}/edit-tag", data={"T": "x"})
    assert (refused.status_code, refused.text) == (401, "Unauthorized")
    assert refused.headers["Google-Bad-Token"] == refused.headers["X-Reader-Google-Bad-Token"] == "true"


def test_every_form_of_item_id():
    long = "tag:google.com,2005:reader/item/"
    assert entry_ids([f"{long}00000000000001f4", f"{long}1f4", "00000000000001F4", "500"]) == [500] * 4
    assert entry_ids(["0000000000000100", "null", "-1", "٣", "9" * 5000]) == [256]


def test_item_has_every_field_and_no_null(app, feed, make):
    sound = Enclosure("https://post.example.org/a.mp3", "audio/mpeg", 12)
    key = make.item(feed, "Ferry", published=NOON - HOUR, arrived=NOON, url="", enclosures=(sound,))
    app.mark("starred", key)

    envelope = app.post("stream/items/contents", i=key).json()

    (item,) = envelope["items"]
    assert "null" not in json.dumps(envelope) and envelope["id"] and isinstance(envelope["updated"], int)
    assert item["id"] == f"tag:google.com,2005:reader/item/{key:016x}"
    assert (item["published"], item["timestampUsec"]) == (SECONDS - 3600, f"{SECONDS}000000")
    assert item["crawlTimeMsec"] == f"{SECONDS}000"
    assert item["categories"] == [STATE + "reading-list", "user/-/label/Town/Port", STATE + "starred"]
    assert item["origin"] == {"streamId": f"feed/{feed.id}", "title": "Post", "htmlUrl": ""}
    assert item["summary"] == item["content"] and item["canonical"] == [{"href": ""}]
    assert item["enclosure"][0]["href"] == sound.url


def test_streams_and_filters(site, app, feed, make):
    read, starred = make.item(feed), make.item(feed)
    backdated = make.item(make.feed(site.user), published=NOON - 99 * HOUR, arrived=NOON + HOUR)
    app.mark("read", read)
    app.mark("starred", starred)

    for stream in (f"feed/{feed.id}", "feed/https://post.example.org/feed?a=1", "user/1/label/Town/Port"):
        assert app.ids(stream) == [read, starred]
    assert app.ids(STATE + "read") == app.ids(it="user/1/state/com.google/read") == [read]
    assert app.ids(STATE + "kept-unread") == app.unread() == [starred, backdated]
    assert app.ids(xt=[STATE + "read", STATE + "starred"]) == app.ids(xt=f"feed/{feed.id}") == [backdated]
    assert app.ids(ot=SECONDS + 60) == [backdated]
    assert app.ids(nt=SECONDS + 60, ot=0) == [read, starred]
    for nothing in ("feed/999", "user/-/label/None", STATE + "broadcast", "user/-/label/"):
        assert app.ids(nothing) == []
    assert app.ids(STATE + "read", xt=STATE + "read") == app.ids(ot="9" * 30) == []
    assert len(app.ids(n="many", c="x", ot="-1")) == 3
    for path in ("", "/reading-list", "/user%2F-%2Fstate%2Fcom.google%2Freading-list"):
        assert len(app.get(f"stream/contents{path}")["items"]) == 3
    counts = {each["id"]: each["count"] for each in app.get("unread-count")["unreadcounts"]}
    assert (counts[STATE + "reading-list"], counts["user/-/label/Town/Port"], counts[f"feed/{feed.id}"]) == (
        2,
        1,
        1,
    )


@pytest.mark.parametrize("order", ["o", "d"])
def test_paging_skips_nothing_while_items_are_marked(app, feed, make, order):
    keys = [make.item(feed) for _ in range(6)]
    seen, page = [], {"continuation": ""}
    while "continuation" in page:
        assert isinstance(page["continuation"], str)
        page = app.get("stream/items/ids", n=2, r=order, xt=STATE + "read", c=page["continuation"])
        assert page["itemRefs"]
        seen += [int(each["id"]) for each in page["itemRefs"]]
        app.mark("read", *seen)
    assert seen == sorted(keys, reverse=order != "o")


def test_more_than_a_thousand_ids_at_once(app, feed, database):
    with database.write() as db:
        store_and_deliver(db, feed.feed_id, [FeedItem(f"Item {number}") for number in range(1100)], NOON)
    keys = app.unread()
    assert len(app.post("stream/items/contents", i=keys).json()["items"]) == 1100
    app.mark("read", *keys)
    assert app.unread() == []


def test_agreeing_tags_are_accepted_and_conflicting_ones_refused(app, feed, make):
    key = make.item(feed)
    app.post("edit-tag", i=key, a=STATE + "read", r=STATE + "kept-unread")
    assert app.unread() == []
    app.post("edit-tag", i=key, r=STATE + "read", a=[STATE + "kept-unread", STATE + "tracking-kept-unread"])
    assert app.post("edit-tag", i=key, a=STATE + "read", r=STATE + "read").status_code == 400
    assert app.unread() == [key]


@pytest.mark.parametrize("unit", [1, 10**3, 10**6])
def test_marking_all_spares_later_arrivals(app, feed, make, unit):
    make.item(feed)
    later = make.item(feed, published=NOON - HOUR, arrived=NOON + HOUR)
    assert app.post("mark-all-as-read").status_code == 400
    assert app.post("mark-all-as-read", s="user/-/label/Town/Port", ts=SECONDS * unit).text == "OK"
    assert app.unread() == [later]
    app.post("mark-all-as-read", s=STATE + "reading-list")
    assert app.unread() == []


def test_atom_is_well_formed_and_labels_both_states(app, feed, make):
    app.mark("read", make.item(feed, "Old"))
    make.item(feed, "A \x0b <b> & more")
    parsed = feedparser.parse(app.http.get(f"/reader/atom/feed%2F{feed.id}?n=100").content)
    assert not parsed.bozo
    assert [(e.title, e.tags[0].label) for e in parsed.entries] == [
        ("A  <b> & more", "fresh"),
        ("Old", "read"),
    ]


def test_managing_feeds_and_folders(app):
    with Server() as server:
        first, second = server.add("/a", rss("One")), server.add("/b", rss("Two"))
        added = app.post("subscription/quickadd", quickadd=f"feed/{first}").json()
        assert app.post("subscription/quickadd", quickadd=server.url("/none")).json()["numResults"] == 0
        app.post(
            "subscription/edit", ac="subscribe", s=f"feed/{second}", t="B", a="user/-/label/Old", i="null"
        )
    app.post("subscription/edit", ac="edit", s=added["streamId"], t="A", a="user/-/label/Own")
    app.post("rename-tag", s="user/-/label/Old", dest="user/-/label/New")
    assert folders(app) == {"A": ["Own"], "B": ["New"]}
    assert [tag.get("label") for tag in app.get("tag/list")["tags"]] == [None, "New", "Own", "Briefing"]
    exported = app.http.get("/reader/api/0/subscription/export").content

    app.post("subscription/edit", ac="edit", s=added["streamId"], r="user/-/label/Own")
    app.post("disable-tag", s="user/-/label/New")
    assert folders(app) == {"A": [], "B": []}
    app.post("subscription/edit", ac="unsubscribe", s=[added["streamId"], f"feed/{second}"])
    assert folders(app) == {}
    assert app.http.post("/reader/api/0/subscription/import", content=exported).text == "OK"
    assert folders(app) == {"A": ["Own"], "B": ["New"]}
