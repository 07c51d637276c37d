import json
from base64 import b64encode

import pytest

from aggregator.store.feeds.subscriptions import list_subscriptions
from tests.support.http import Server, reply, rss
from tests.support.web import serving


@pytest.fixture
def site(settings, database):
    with serving(settings, database) as site:
        yield site


@pytest.fixture
def server():
    with Server() as server:
        yield server


def followed(site, user=None):
    with site.database.read() as db:
        return list_subscriptions(db, (user or site.user).id)


def test_a_site_with_several_feeds_asks_which(site, server):
    server.add("/sport", rss("Cup final", name="Sport"))
    links = (
        f'<link rel="alternate" type="application/rss+xml" href="/{name}">' for name in ("news", "sport")
    )
    url = server.add(
        "/", reply(f"<html><head>{''.join(links)}</head></html>", headers={"Content-Type": "text/html"})
    )
    client = site.client()

    assert server.url("/sport") in client.submit("/feeds/add", url=url).text
    assert followed(site) == []
    client.submit("/feeds/add", url=url, pick=2, folder="Games")

    assert [(feed.title, feed.folder, feed.unread_overall) for feed in followed(site)] == [
        ("Sport", "Games", 1)
    ]


def test_a_link_to_the_form_requests_nothing_and_a_failure_keeps_what_was_typed(site, server):
    url, client = server.add("/gone", reply(status=404)), site.client()

    assert f'value="{url}"' in client.get("/feeds/add", params={"url": url}).text
    assert server.requests == []
    failed = client.submit("/feeds/add", url=url, folder="Kept")

    assert failed.status_code == 400
    assert "nothing at this address" in failed.text
    assert 'value="Kept"' in failed.text


def test_secrets_are_sent_kept_when_left_blank_and_never_shown(site, server, make):
    feed = make.feed(site.user, server.add("/feed", rss("One")), allow_private=True)
    client, path = site.client(), f"/feeds/{feed.id}"
    client.submit(f"{path}/access", username="al", password="hunter2", headers="X-Key: sesame")
    client.submit(f"{path}/access", username="al")
    assert "Name: value" in client.submit(f"{path}/access", headers="no colon", follow=True).text

    page = client.submit(f"{path}/refresh", back=f"{path}/edit", follow=True).text

    sent = server.requests[-1].headers
    assert (sent["authorization"], sent["x-key"]) == (f"Basic {b64encode(b'al:hunter2').decode()}", "sesame")
    assert "1 new item." in page
    for shown in (page, client.get("/feeds/export").text):
        assert "hunter2" not in shown
        assert "sesame" not in shown
    client.submit(f"{path}/access/clear")
    client.submit(f"{path}/refresh")
    assert "authorization" not in server.requests[-1].headers


def test_only_an_administrator_opens_a_private_address_or_sets_a_proxy(site, server, make):
    bob, url = make.user(), server.add("/feed", rss("One"))
    his, hers = make.feed(bob, url), make.feed(site.user, url)
    client, admin = site.client(bob), site.client(site.user)

    assert client.submit(f"/feeds/{his.id}/private", allow="true").status_code == 403
    assert "Only an administrator" in client.submit(f"/feeds/{his.id}/access", proxy=url, follow=True).text
    assert "Only an administrator" in client.submit("/feeds/add", url=url, proxy=url).text
    client.submit(f"/feeds/{his.id}/refresh")
    assert server.requests == []
    assert "Failing" in client.get("/feeds/health").text

    admin.submit(f"/feeds/{hers.id}/private", allow="true")
    client.submit(f"/feeds/{his.id}/refresh")
    assert followed(site, bob)[0].unread_overall == 1


def test_saving_settings_leaves_an_untouched_name_to_the_feed(site, server, make):
    url = server.add("/feed", rss("One", name="Its Own Name"))
    feed, client = make.feed(site.user, url, allow_private=True), site.client()

    client.submit(
        f"/feeds/{feed.id}/edit", title=url, folder=" Local\0 news", grouping="never", preferred="true"
    )
    client.submit(f"/feeds/{feed.id}/refresh")

    (saved,) = followed(site)
    assert (saved.title, saved.folder, saved.grouping, saved.preferred) == (
        "Its Own Name",
        "Local news",
        "never",
        True,
    )


def test_a_new_address_keeps_the_items_and_gets_no_other_servers_secrets(site, server, make):
    feed = make.feed(site.user, server.add("/old", rss("One")), allow_private=True, access={"username": "al"})
    client, path = site.client(), f"/feeds/{feed.id}"
    client.submit(f"{path}/refresh")

    with Server() as other:
        client.submit(f"{path}/address", url=other.add("/new", rss("One", "Two")))
        client.submit(f"{path}/refresh")

    assert "authorization" not in other.requests[0].headers
    assert [(each.url, each.unread_overall) for each in followed(site)] == [(other.url("/new"), 2)]
    assert "Not saved" in client.submit(f"{path}/address", url="nonsense", follow=True).text


def test_a_new_address_moves_no_other_user_and_passes_on_no_trust(site, server, make):
    bob, old = make.user(), server.add("/old", rss("One"))
    make.feed(site.user, old, allow_private=True)
    shared, alone = make.feed(bob, old), make.feed(bob, server.url("/alone"), allow_private=True)
    client = site.client(bob)

    for feed in (shared, alone):
        client.submit(f"/feeds/{feed.id}/address", url=server.url(f"/new{feed.id}"))
        client.submit(f"/feeds/{feed.id}/refresh")

    assert [each.url for each in followed(site)] == [old]
    assert all("/new" in each.url for each in followed(site, bob))
    assert server.requests == []


def test_several_feeds_change_at_once_and_unsubscribing_asks_first(site, make):
    a, b, c = (make.feed(site.user, title=title) for title in "abc")
    client = site.client()

    client.submit("/feeds/bulk", action="move", folder="Old", feed=[a.id, b.id])
    folder_id = followed(site)[0].folder_id
    client.submit("/feeds/bulk", action="pause", whole_folder=folder_id)
    client.submit(f"/folders/{folder_id}/rename", name="New")
    assert "Unsubscribe from 1 feed?" in client.submit("/feeds/bulk", action="unsubscribe", feed=c.id).text
    assert [(feed.folder, feed.paused) for feed in followed(site)] == [("New", True)] * 2 + [(None, False)]

    client.submit("/feeds/bulk", action="unsubscribe", feed=c.id, confirmed="true")
    assert [feed.title for feed in followed(site)] == ["a", "b"]


def test_files_go_in_with_a_report_and_come_out_again(site):
    client = site.client()
    outlines = (
        '<outline text="A &amp; B" xmlUrl="https://a.example.org/rss"/><outline text="Odd" xmlUrl="ftp://x"/>'
    )
    stars = json.dumps([{"title": "Kept", "url": "https://a.example.org/1"}])

    report = client.submit(
        "/feeds/import", files={"file": ("f", f"<opml><body>{outlines}</body></opml>")}
    ).text
    client.submit("/starred/import", files={"file": ("f", stars)})

    assert "1 feed added" in report
    assert "Merged, skipped or left out" in report
    assert "https://a.example.org/rss" in client.get("/feeds/export").text
    assert [item["title"] for item in client.get("/starred/export").json()["items"]] == ["Kept"]
    assert "this is neither" in client.submit("/starred/import", files={"file": ("f", "x")}, follow=True).text


def test_search_shows_a_feeds_markup_as_text(site, make):
    make.item(make.feed(site.user), "<img src=x> ferry", "A <b>ferry</b>")

    page = site.client().get("/search", params={"q": 'ferry -"><script>\0'}).text

    assert "&lt;img src=x&gt; <mark>ferry</mark>" in page
    assert "&lt;b&gt;<mark>ferry</mark>" in page
    assert "<script>" not in page


def test_only_feeds_that_will_be_polled_are_said_to_be_refreshing(site, server, make):
    running, paused = make.feed(site.user), make.feed(site.user)
    held = make.feed(site.user, server.add("/busy", reply(status=429)), allow_private=True)
    client = site.client()
    client.submit("/feeds/bulk", action="pause", feed=[paused.id])
    client.submit(f"/feeds/{held.id}/refresh")

    def refresh(*feeds):
        return client.submit(
            "/feeds/bulk", action="refresh", feed=[each.id for each in feeds], follow=True
        ).text

    assert "Nothing can be refreshed now. Left out 1 paused feed." in refresh(paused)
    assert "Refreshing 1 feed. Left out 1 paused feed. 1 feed will follow" in refresh(running, paused, held)
