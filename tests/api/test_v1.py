import pytest
from jsonschema import validate as check_json
from openapi_spec_validator import validate

from aggregator.clock import utc_now
from aggregator.library.editing import change_subscription
from aggregator.store.accounts.app_passwords import create_app_password
from aggregator.store.links.item_pages import save_full_text
from aggregator.store.reading.stories import get_entry
from aggregator.stories.corrections import merge
from tests.support.http import Server, rss

# Released: each of these must stay for ever.
FIELDS = {
    "Feed": "id url title site_url folder_id folder paused preferred unread error",
    "Item": "id story_id feed_id source title url author summary published enclosures read starred tags",
    "Story": "id title url summary last_published read muted starred independent_sources items",
    "Reason": "item_id kind compared_with score sentence",
}


@pytest.fixture
def api(site):
    client = site.stranger()
    with site.database.write() as db:
        client.headers["authorization"] = f"Bearer {create_app_password(db, site.user, 'Script', utc_now())}"
    client.base_url = f"{site.url}/api/v1"
    return client


def test_document_is_valid_and_describes_the_replies(api, site, make):
    story = make.item(make.feed(site.user))
    document = api.get("/openapi.json").json()
    validate(document)

    for name, fields in FIELDS.items():
        assert set(fields.split()) <= set(document["components"]["schemas"][name]["required"])
    reference = api.get("/docs").text
    for path, methods in document["paths"].items():
        schema = methods["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        query = {"q": "article"} if path == "/search" else {}
        reply = api.get(path.format(feed_id=1, topic_id=story, story_id=story, item_id=story), params=query)
        check_json(reply.json(), schema | {"components": document["components"]})
        assert path in reference


def test_feed_is_added_changed_and_removed(api):
    with Server() as server:
        url = server.add("/feed", rss("One", "Two"))
        added, again = (api.post("/feeds", json={"url": url, "folder": "News"}) for _ in range(2))
        missing = api.post("/feeds", json={"url": server.url("/nothing")})
    assert [each.status_code for each in (added, again, missing)] == [201, 200, 400]
    assert (added.json()["folder"], added.json()["unread"]) == ("News", 2)

    path = f"/feeds/{added.json()['id']}"
    changed = api.patch(path, json={"title": "Mine", "paused": True}).json()
    assert changed == added.json() | {"title": "Mine", "paused": True}
    assert api.get("/feeds").json() == {"feeds": [changed]}

    cleared = api.patch(path, json={"title": None, "folder": None}).json()
    assert cleared == added.json() | {"paused": True, "folder": None, "folder_id": None}

    assert api.delete(path).status_code == 204
    assert api.get(path).status_code == 404


@pytest.mark.parametrize(("path", "query"), [("/stories", {}), ("/search", {"q": "article"})])
def test_stories_are_paged(path, query, api, site, make):
    feed = make.feed(site.user)
    ids = [make.item(feed) for _ in range(3)]

    first = api.get(path, params=query | {"limit": 2}).json()
    last = api.get(path, params=query | {"limit": 2, "cursor": first["next"]}).json()

    assert [story["id"] for story in first["stories"] + last["stories"]] == ids[::-1]
    assert last["next"] is None


def test_items_come_in_order_of_arrival(api, site, make):
    feed = make.feed(site.user)
    first, second = make.item(feed), make.item(feed, text="Hello")

    (item,) = api.get("/items", params={"after": first}).json()["items"]

    assert (item["id"], item["content"], item["published"]) == (
        second,
        "<p>Hello</p>",
        "2026-03-02T12:00:00Z",
    )


def test_state_changes_and_a_merged_id_still_works(api, site, make, database):
    first, second = (make.item(make.feed(site.user)) for _ in range(2))
    with database.write() as db:
        merge(db, site.user.id, first, second, utc_now())

    def listed(**query):
        return [story["id"] for story in api.get("/stories", params=query).json()["stories"]]

    assert api.patch(f"/stories/{second}", json={"read": True}).json()["id"] == first
    assert (listed(), listed(state="all")) == ([], [first])
    assert api.patch(f"/stories/{first}", json={"read": False, "muted": True}).json()["muted"]
    assert not api.patch(f"/stories/{first}", json={"muted": False}).json()["read"]

    api.patch(f"/items/{second}", json={"starred": True, "tags": ["a", "b"]})
    assert api.patch(f"/items/{second}", json={"tags": ["b"]}).json()["tags"] == ["b"]
    assert listed(state="starred") == listed(tag="b") == [first]
    assert not api.patch(f"/items/{second}", json={"starred": False}).json()["starred"]

    starred = api.patch(f"/stories/{second}", json={"starred": True}).json()
    assert [item["starred"] for item in starred["items"]] == [True, False]
    assert api.patch(f"/stories/{first}", json={"read": True}).json()["starred"]
    assert api.patch(f"/items/{first}", json={"tags": []}).json()["starred"]
    assert not api.patch(f"/stories/{first}", json={"starred": False}).json()["starred"]

    reasons = api.get(f"/stories/{first}/reasons").json()["reasons"]
    assert [(each["kind"], each["compared_with"]) for each in reasons] == [("lead", None), ("merged", first)]


def test_full_text_is_given_only_for_a_feed_set_to_it(api, site, make, database):
    feed = make.feed(site.user)
    entry = make.item(feed, text="Teaser")
    with database.write() as db:  # as another user's click does
        save_full_text(db, get_entry(db, site.user.id, entry).item_id, "<p>Whole</p>", utc_now())
    assert api.get(f"/items/{entry}").json()["content"] == "<p>Teaser</p>"

    with database.write() as db:
        change_subscription(db, site.user.id, feed.id, utc_now(), full_text=True)
    assert api.get(f"/items/{entry}").json()["content"] == "<p>Whole</p>"


@pytest.mark.sqlite_only
def test_bad_request_gets_a_json_error(api):
    for method, path, body, status in [
        ("GET", "/stories?limit=1000", None, 422),
        ("GET", "/stories?starred=true", None, 422),
        ("GET", "/stories?tag=a&tag=b", None, 422),
        ("PATCH", "/stories/1", '{"read": null}', 422),
        ("GET", "/stories?cursor=x", None, 400),
        ("GET", "/stories?tag=a&feed_id=1", None, 400),
        ("GET", f"/items/{10**30}", None, 404),
        ("PATCH", f"/stories/{10**30}", '{"read": true}', 404),
        ("PATCH", "/stories/1", '{"raed": true}', 422),
        ("PATCH", "/stories/1", "{", 422),
        ("PATCH", "/feeds/1", '{"title": "\\u0000"}', 422),
        ("POST", "/feeds", '{"url": "\\ud800"}', 422),
    ]:
        reply = api.request(method, path, content=body, headers={"content-type": "application/json"})

        assert (reply.status_code, type(reply.json()["detail"])) == (status, str), (path, body)


def test_topics_are_ranked_listed_read_and_muted(api, site, make):
    town, world = make.feed(site.user, folder="Town"), make.feed(site.user)
    quake, toll, chess = make.item(town, "Quake"), make.item(world, "Toll"), make.item(world, "Chess")
    make.topic(site.user, quake, toll)

    first, second = api.get("/topics").json()["topics"]
    assert (first["id"], first["story_ids"], first["outlets"], second["id"]) == (
        quake,
        [toll, quake],
        2,
        chess,
    )
    assert api.get("/topics?limit=1").json()["left_out"] == 1
    assert [each["lead"]["id"] for each in api.get("/topics?folder_id=1").json()["topics"]] == [quake]
    stories = api.get(f"/stories?topic_id={toll}").json()["stories"]
    assert [(each["id"], each["topic_id"]) for each in stories] == [(toll, quake), (quake, quake)]

    assert api.patch(f"/topics/{quake}", json={"stance": "muted"}).json()["unread_story_ids"] == []
    assert api.patch(f"/topics/{quake}", json={"stance": None}).json()["unread_story_ids"] == [toll, quake]
    api.patch(f"/topics/{chess}", json={"stance": "followed"})
    assert [each["id"] for each in api.get("/topics").json()["topics"]] == [chess, quake]
    read = api.patch(f"/topics/{chess}", json={"read": True}).json()
    assert (read["stance"], read["unread_story_ids"]) == ("followed", [])
    assert api.patch(f"/topics/{chess}", json={"read": False}).status_code == 422
