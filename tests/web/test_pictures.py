import threading
from datetime import timedelta

import pytest
from lxml import html

from aggregator.clock import utc_now
from aggregator.crawling.icons import KEPT_FOR, fetch_icons
from aggregator.feeds.sanitising import sanitise
from aggregator.polling.poll import poll_feeds
from aggregator.signing import Signer
from aggregator.web.assets import load_asset
from aggregator.web.reading.pictures import PictureProxy
from tests.support.http import Server, reply, rss
from tests.support.pages import HTML
from tests.support.reading import document

PNG = load_asset("logo-192.png").body
SVG = b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><script>window.ran = 1</script></svg>'


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def local_feed(site, server, make, database, settings):
    """A feed that is itself served from a private address."""
    feed = make.feed(site.user, server.add("/feed", rss("One", site=server.url(""))), allow_private=True)
    poll_feeds(database, settings, everything=True)
    return feed


def proxied(site, make, feed, url):
    story = make.item(feed, content=sanitise(f'<img src="{url}">', url))
    return document(site.client().get(f"/stories/{story}/article")).xpath("//img/@src")[0]


def test_an_image_is_typed_by_its_bytes_and_its_server_learns_nothing_of_the_reader(
    site, make, server, local_feed
):
    url = server.add("/a", reply(PNG, headers=HTML))

    got = site.client().get(
        proxied(site, make, local_feed, url), headers={"Cookie": "a=b", "Referer": site.url}
    )

    assert (got.content, got.headers["content-type"]) == (PNG, "image/png")
    assert not {"cookie", "referer"} & server.requests[-1].headers.keys()


def test_what_is_not_an_image_is_not_passed_on(site, make, server, local_feed):
    url = server.add("/a.png", reply("<html>private words</html>", headers={"Content-Type": "image/png"}))

    got = site.client().get(proxied(site, make, local_feed, url))

    assert got.status_code == 502
    assert "private words" not in got.text


def test_a_public_feed_cannot_reach_a_private_address(site, make, server, local_feed):
    public = make.feed(site.user, allow_private=True)
    address = proxied(site, make, public, server.add("/a.png", PNG))

    assert site.client().get(address).status_code == 502
    assert (
        site.client().get(address.replace(f"/feeds/{public.id}/", f"/feeds/{local_feed.id}/")).status_code
        == 403
    )
    assert not server.seen("/a.png")


def test_a_changed_address_is_refused(site, make, server, local_feed):
    address = proxied(site, make, local_feed, server.add("/a.png", PNG))

    assert site.client().get(address.replace("a.png", "b.png")).status_code == 403


def test_a_drawing_opened_on_its_own_runs_no_script(site, make, server, local_feed, chromium):
    with chromium.new_page() as page:
        page.goto(site.url + proxied(site, make, local_feed, server.add("/a.svg", SVG)))

        assert page.evaluate("[document.documentElement.tagName, window.ran]") == ["svg", None]


def test_every_picture_goes_through_the_proxy_and_nothing_else_does():
    stored = sanitise(
        '<picture><source srcset="/w_1,h_2/a.png 1x, /b.png 2x"><img src="/c.png" srcset="/d.png"></picture>'
        '<video poster="/e.png"><source src="/film.mp4"></video>'
        '<a href="/page" title=\'<img src="https://example.org/words">\'>link</a>',
        "https://example.org/",
    )

    shown = PictureProxy("/news", Signer("secret")).article(7, stored)

    assert shown.count("/news/feeds/7/image?") == 5
    assert "w_1%2Ch_2%2Fa.png 1x, /news/feeds/7" in shown
    assert html.fromstring(shown).xpath("//video/source/@src | //a/@*") == [
        "https://example.org/film.mp4",
        "_blank",
        "https://example.org/page",
        '<img src="https://example.org/words">',
        "noopener noreferrer",
    ]


@pytest.mark.parametrize("path", ["/favicon.ico", "/declared.png"])
def test_a_feeds_icon_is_found_once_and_kept_when_it_goes_missing(
    site, server, local_feed, database, settings, path
):
    server.add("/", reply('<link rel="shortcut icon" href="/declared.png"><p>Home', headers=HTML))
    server.add(path, PNG)
    now, stop = utc_now(), threading.Event()
    assert not document(site.client().get("/")).xpath("//img[@class='mark']")

    for _ in range(2):
        fetch_icons(database, settings, now, stop)
    assert len(server.seen(path)) == 1
    server.add(path, reply(status=404))
    fetch_icons(database, settings, now + KEPT_FOR + timedelta(days=1), stop)

    assert len(server.seen(path)) == 2
    (address,) = set(document(site.client().get("/")).xpath("//img[@class='mark']/@src"))
    assert site.client().get(address).content == PNG


def test_a_home_page_that_robots_may_not_read_is_not_searched_for_an_icon(
    site, server, local_feed, database, settings
):
    server.add("/robots.txt", "User-agent: *\nDisallow: /")
    fetch_icons(database, settings, utc_now(), threading.Event())
    assert (len(server.seen("/robots.txt")), server.seen("/")) == (1, [])
