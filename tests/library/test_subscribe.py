from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import event

from aggregator.errors import FeedError, FetchError
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Access, Limits
from aggregator.library.subscribe import add_feed, export_feeds, import_feeds
from aggregator.polling.poll import poll_feeds
from aggregator.store.engine import short_writes
from aggregator.store.feeds.polling import feeds_to_poll, poll_states
from aggregator.store.reading.stories import every_entry
from tests.support.factory import NOON
from tests.support.http import Server, in_turn, redirect, reply, rss


def page(*feeds):
    links = "".join(f'<link rel="alternate" type="application/rss+xml" href="{url}">' for url in feeds)
    return reply(
        f"<html><head>{links}</head><body>Hello</body></html>", headers={"Content-Type": "text/html"}
    )


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def admin(make):
    return make.user(is_admin=True)


@pytest.fixture
def add(database, settings, admin):
    return partial(add_feed, database, settings, admin, now=NOON)


def stored_feeds(database):
    with database.read() as db:
        return list(poll_states(db, [feed.id for feed in feeds_to_poll(db, None)]).values())


def test_feed_is_readable_after_one_request(add, server, database, admin):
    url = server.add("/feed", rss("One", "Two"))

    added = add(url)

    assert (added.url, added.title, added.already, len(server.requests)) == (url, "Example News", False, 1)
    assert add(url).already
    with database.read() as db:
        assert sum(map(len, every_entry(db, admin.id))) == 2


def test_address_with_no_scheme_falls_back_to_http(add, server):
    url = server.add("/feed", rss("One"))

    assert add(url.removeprefix("http://")).url == url


def test_site_leads_to_its_feed_at_its_permanent_address(add, server):
    url = server.add("/new", rss("One"))
    server.add("/old", redirect(url, 301))

    assert add(server.add("/", page("old"))).url == url


def test_site_that_names_no_working_feed_is_tried_at_the_usual_places(add, server):
    url = server.add("/atom.xml", rss("One"))

    assert add(server.add("/blog/", page("/gone"))).url == url


def test_several_feeds_mean_a_choice(add, server, database):
    urls = [server.add(path, rss("One")) for path in ("/news", "/sport")]
    site = server.add("/", page(*urls))

    assert [feed.url for feed in add(site).feeds] == urls
    assert stored_feeds(database) == []
    assert add(site, pick=2).url == urls[1]


def test_failures_say_why_and_subscribe_to_nothing(add, server, database):
    with pytest.raises(FeedError, match="No working feed"):
        add(server.add("/", page()))
    with pytest.raises(FeedError, match="cut off"):
        add(server.add("/cut", rss("One")[:-30]))
    with pytest.raises(FetchError, match="HTTP 404"):
        add(server.url("/missing"))
    assert stored_feeds(database) == []


def test_only_an_administrator_reaches_a_private_address(database, settings, make, server):
    url, user = server.add("/feed", rss("One")), make.user()

    with pytest.raises(FetchError, match="private"):
        add_feed(database, settings, user, url, NOON)
    import_feeds(database, user, url.encode(), NOON)

    assert server.requests == []
    assert [feed.allow_private for feed in stored_feeds(database)] == [False]


def test_public_page_cannot_lead_an_administrator_to_a_private_address(add, server):
    fetcher = Fetcher(Limits(timeout=5), is_public=lambda address: str(address) == "127.0.0.1")
    with Server("127.0.0.2") as private:
        site = server.add("/", page(private.add("/feed", rss("One"))))

        with pytest.raises(FeedError):
            add(site, fetcher=fetcher)

        assert private.requests == []


def test_password_in_an_address_is_used_but_never_shown(add, server, database, admin):
    url = server.add("/feed", rss("One"))

    added = add(url.replace("//", "//jo:s%40cret@"))

    assert added.url == url
    assert server.requests[0].headers["authorization"] == "Basic am86c0BjcmV0"
    assert stored_feeds(database)[0].access["password"] == "s@cret"
    with database.read() as db:
        assert "cret" not in export_feeds(db, admin.id)


def test_secrets_do_not_follow_a_page_to_another_server(add, server, database):
    with Server("127.0.0.2") as other:
        site = server.add("/", page(other.add("/feed", rss("One"))))

        add(site, access=Access("jo", "secret", {"X-Key": "secret"}))

        assert not other.requests[0].headers.keys() & {"authorization", "x-key"}
    assert stored_feeds(database)[0].access is None


def test_import_counts_and_makes_no_request(database, admin, server):
    first, second = server.url("/a"), server.url("/b")
    import_feeds(database, admin, first.encode(), NOON)
    imported = import_feeds(database, admin, f"{first}\n{second}\n{second}".encode(), NOON)

    assert (imported.added, imported.already, len(imported.notes), server.requests) == (1, 1, 1, [])


@pytest.mark.parametrize("behind_a_page", [False, True])
def test_a_429_subscribes_and_leaves_the_rest_to_later_polls(add, server, database, settings, behind_a_page):
    first = server.add("/a", in_turn(reply(status=429, headers={"Retry-After": 60}), reply(rss("One"))))
    second = server.add("/b", rss("Two"))

    added = [add(server.add("/", page(first)) if behind_a_page else first), add(second)]

    assert [(each.url, each.postponed) for each in added] == [(first, True), (second, True)]
    assert server.seen("/b") == []
    times = [NOON + timedelta(minutes=minutes) for minutes in range(3)]
    assert [poll_feeds(database, settings, clock=lambda at=at: at).added for at in times] == [0, 1, 1]


def test_a_feed_named_in_the_link_header_is_found(add, server):
    url = server.add("/odd,place", rss("One"))
    links = '</a.css>; rel=preload; title="x, y", </odd,place>; REL="alternate"; type="application/rss+xml"'

    assert add(server.add("/", reply("<html></html>", headers={"Link": links}))).url == url


def test_the_usual_places_are_tried_for_a_broken_home_page_but_not_for_a_broken_feed(add, server):
    url = server.add("/rss.xml", rss("One"))

    assert add(server.add("/", reply(status=500))).url == url
    with pytest.raises(FetchError, match="HTTP 500"):
        add(server.add("/sport/feed", reply(status=500)))


def test_a_site_whose_feed_is_unavailable_is_not_said_to_have_none(add, server):
    with pytest.raises(FetchError, match="HTTP 503"):
        add(server.add("/", page(server.add("/news", reply(status=503)))))


@pytest.mark.sqlite_only
def test_a_long_import_lets_others_write_meanwhile(database, admin, monkeypatch):
    monkeypatch.setattr(short_writes, "SECONDS_A_WRITE", 0)
    commits = []
    event.listen(database.engine, "commit", commits.append)

    listed = "\n".join(f"https://paper{number}.example.org/feed" for number in range(5))

    assert import_feeds(database, admin, listed.encode(), NOON).added == len(commits) == 5


@pytest.mark.sqlite_only
@pytest.mark.parametrize("login", ["", "me:secret@"])
def test_importing_a_feed_costs_no_more_when_there_are_many(database, admin, login):
    steps = []
    event.listen(
        database.engine, "checkout", lambda raw, *_: raw.set_progress_handler(lambda: steps.append(1), 1)
    )

    def steps_to_import(numbers):
        outline = '<outline text="{0}"><outline xmlUrl="https://{1}{0}.example.org/feed"/></outline>'
        listed = "".join(outline.format(number, login) for number in numbers)
        steps.clear()
        import_feeds(database, admin, f"<opml><body>{listed}</body></opml>".encode(), NOON)
        return len(steps)

    early, _, late = map(steps_to_import, (range(10), range(10, 100), range(100, 110)))

    assert 0 < late < 1.1 * early
