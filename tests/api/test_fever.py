from datetime import timedelta

import pytest

from aggregator.store.feeds.pictures import postpone_icon, save_icon
from aggregator.values import FeedItem
from tests.support.factory import NOON, store_and_deliver
from tests.support.sync import App


@pytest.fixture
def app(site):
    return App(site)


def item_ids(app, query):
    return [item["id"] for item in app.fever(f"items&{query}")["items"]]


def test_login_at_every_address(site, app):
    client = site.stranger()
    for path in ("/fever", "/fever/", "/api/fever.php"):
        assert client.post(f"{path}?api", data={"api_key": app.key.upper()}).json()["auth"] == 1
        refused = client.post(f"{path}?api&items", data={"api_key": "wrong"})
        assert (refused.status_code, refused.json()) == (200, {"api_version": 3, "auth": 0})
    assert client.post("/fever/?api", files={"api_key": (None, app.key)}).json()["auth"] == 1


def test_selectors_combine(site, app, make):
    first, second = (make.feed(site.user, title=title, folder="Town") for title in "AB")
    unfiled = make.feed(site.user, title="C")

    reply = app.fever("groups&feeds&links&unread_item_ids&saved_item_ids")

    titles = {group["id"]: group["title"] for group in reply["groups"]}
    assert {titles[each["group_id"]]: each["feed_ids"] for each in reply["feeds_groups"]} == {
        "Town": f"{first.id},{second.id}",
        "Uncategorized": str(unfiled.id),
    }
    assert [feed["title"] for feed in reply["feeds"]] == ["A", "B", "C"]
    assert (reply["links"], reply["unread_item_ids"], reply["saved_item_ids"]) == ([], "", "")


def test_favicons(site, app, make, database):
    feed, bare = make.feed(site.user), make.feed(site.user)
    with database.write() as db:
        for each in (feed, bare):
            postpone_icon(db, each.feed_id, NOON)
        save_icon(db, feed.feed_id, "image/png", b"png", NOON)
    reply = app.fever("feeds&favicons")
    assert reply["favicons"] == [{"id": reply["feeds"][0]["favicon_id"], "data": "image/png;base64,cG5n"}]


def test_paging(site, app, make, database):
    feed, other = make.feed(site.user), make.feed(site.user)
    with database.write() as db:
        store_and_deliver(db, feed.feed_id, [FeedItem(f"Item {number}") for number in range(60)], NOON)
    last = make.item(other)
    keys = app.ids()

    assert item_ids(app, "since_id=0") == item_ids(app, "") == keys[:50]
    assert item_ids(app, f"since_id={keys[49]}") == keys[50:]
    assert item_ids(app, "max_id=0") == keys[::-1][:50]
    assert item_ids(app, f"max_id={keys[2]}") == [keys[1], keys[0]]
    assert item_ids(app, f"with_ids={last},x,{'9' * 30}") == item_ids(app, f"feed_ids={other.id}") == [last]
    assert item_ids(app, "with_ids=") == []
    assert app.fever("items")["total_items"] == 61


def test_marks_set_the_state_and_never_toggle(site, app, make):
    key = make.item(make.feed(site.user))
    for state, name, expected in [
        ("read", "unread_item_ids", ""),
        ("unread", "unread_item_ids", str(key)),
        ("saved", "saved_item_ids", str(key)),
        ("unsaved", "saved_item_ids", ""),
    ]:
        for _ in range(2):
            assert app.fever(mark="item", id=key, **{"as": state})[name] == expected


def test_unfiled_feeds_are_listed_and_marked_as_a_group(site, app, make):
    filed, loose = make.item(make.feed(site.user, folder="Town")), make.item(make.feed(site.user))
    group_id = app.fever("groups")["groups"][-1]["id"]

    assert item_ids(app, f"group_ids={group_id}") == [loose]
    app.fever(f"mark=group&as=read&id={group_id}")
    assert app.unread() == [filed]


def test_marking_feeds_and_groups(site, app, make):
    filed, loose, third = make.feed(site.user, folder="Town"), make.feed(site.user), make.feed(site.user)
    in_filed, in_loose, in_third = make.item(filed), make.item(loose), make.item(third)
    later = make.item(filed, arrived=NOON + timedelta(hours=1))
    group_id = app.fever("groups")["groups"][0]["id"]

    for kind, key, left in [
        ("group", -1, [in_filed, in_loose, in_third, later]),
        ("group", group_id, [in_loose, in_third, later]),
        ("feed", loose.id, [in_third, later]),
        ("group", 0, [later]),
    ]:
        app.fever(f"mark={kind}&as=read&id={key}&before={int(NOON.timestamp())}")
        assert app.unread() == left


def test_after_a_rename_the_name_that_fever_still_needs_is_told(site, cli):
    app, old = App(site), site.user.name

    said = cli("users", "rename", old, "newcomer")

    assert app.fever()["auth"] == 1
    assert f"still sign in as {old}" in said.stdout + said.stderr
    assert f"still <code>{old}</code>" in site.client().get("/settings/apps").text
