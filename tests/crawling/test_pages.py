from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from email.utils import format_datetime
from threading import Event

import pytest
from sqlalchemy import insert, select, update

from aggregator.clock import utc_now
from aggregator.crawling.pages import fetch_pages
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits
from aggregator.library.editing import change_subscription
from aggregator.settings import PagesSettings
from aggregator.store.engine.migrate import open_database
from aggregator.store.items.items import update_items
from aggregator.store.links.item_pages import full_texts, page_evidence
from aggregator.store.links.page_cache import expire_page_cache
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.pairs import pairs
from aggregator.values import FeedItem, Link, PairKind
from tests.support.factory import NOON
from tests.support.http import Server, in_turn, redirect, reply
from tests.support.pages import article, paths

TITLE = "Harbour bridge closes after inspection"
SUMMARY = "A summary that is long enough to group by."
PRIVATE_HOST = "127.0.0.2"


@pytest.fixture
def site():
    with Server() as server:
        yield server


@pytest.fixture
def intranet():
    with Server(PRIVATE_HOST) as server:
        yield server


@pytest.fixture
def user(make):
    return make.user()


@pytest.fixture
def feed(make, user):
    return make.feed(user)


@pytest.fixture
def run(database, settings):
    """One turn of the job, on a web where only PRIVATE_HOST counts as private."""
    fetcher = Fetcher(Limits(timeout=5, host_gap=0), is_public=lambda address: address != PRIVATE_HOST)

    def turn(now=NOON, stop=None, on=database, **options):
        chosen = settings.model_copy(update={"pages": PagesSettings(**options)})
        return fetch_pages(on, chosen, now, stop=stop, fetcher=fetcher)

    return turn


@pytest.fixture
def evidence(database):
    def of(item_id):
        with database.read() as db:
            return page_evidence(db, [item_id]).get(item_id)

    return of


def levels(evidence):
    return [[link.url.rpartition("/")[2] for link in level] for level in evidence.links]


def mark_private(database, feed):
    with database.write() as db:
        db.execute(update(feeds).filter_by(id=feed.feed_id).values(is_private=True))


def test_a_fetched_page_becomes_evidence_and_its_item_is_scored_again(
    database, make, feed, site, run, evidence
):
    url = site.add("/a", article(TITLE, "/b?utm_source=x", head='<link rel="canonical" href="/2026/bridge">'))
    item = make.item(feed, TITLE, url=url, links=(Link("https://example.org/own"),))
    with database.write() as db:
        db.execute(update(items).values(scored=True))

    assert run() == 1

    assert levels(evidence(item)) == [["b", "own"]]
    assert evidence(item).canonical_url == site.url("/2026/bridge")
    assert "saw all of it" in evidence(item).text
    with database.read() as db:
        assert db.scalar(select(items.c.scored)) is False
    assert run() == 0
    assert paths(site) == ["/robots.txt", "/a"]


@pytest.mark.parametrize("depth", [0, 1, 2, 3])
def test_links_are_followed_to_the_depth_less_earlier_levels(make, feed, site, run, evidence, depth):
    site.add("/b", article("Second", "/a", "/c"))
    site.add("/c", article("Third", "/b", "/d"))
    item = make.item(feed, TITLE, url=site.add("/a", article(TITLE, "/b")))
    run(depth=depth)
    assert paths(site)[1:] == ["/a", "/b", "/c"][:depth]
    assert (levels(evidence(item)) if depth else evidence(item) or []) == [["b"], ["c"], ["d"]][:depth]


def test_files_and_links_that_act_are_not_followed(make, feed, site, run):
    make.item(
        feed, TITLE, url=site.add("/a", article(TITLE, "/r.pdf", "/list/unsubscribe?u=1", "/x?token=1"))
    )
    run(depth=2)
    assert paths(site) == ["/robots.txt", "/a"]


def test_by_default_only_pages_that_could_change_a_decision_are_fetched(
    database, make, user, feed, site, run
):
    def item(name, of=feed, text=SUMMARY):
        return make.item(of, TITLE, text, url=site.add(f"/{name}", article(TITLE)))

    item("bare", text="Comments")
    scores = {(item("close1"), item("close2")): 0.4, (item("sure1"), item("sure2")): 0.95}
    scores[item("mine"), item("theirs", make.feed(make.user()))] = 0.4
    with database.write() as db:
        for (first, second), score in scores.items():
            row = {"first": first, "second": second, "kind": PairKind.REPORT, "score": score, "evidence": b""}
            db.execute(insert(pairs).values(row))

    assert run(fetch="never") == 0
    assert run() == 3
    assert paths(site) == ["/robots.txt", "/close1", "/close2", "/bare"]
    assert run(fetch="always") == 4


def test_robots_rules_are_obeyed_on_every_hop(make, feed, site, run, evidence):
    site.add("/robots.txt", "User-agent: *\nDisallow: /\n\nUser-agent: Aggregator\nDisallow: /*/members")
    site.add("/x/members", article(TITLE))
    forbidden = make.item(feed, TITLE, url=site.add("/y/members", article(TITLE)))
    redirected = make.item(feed, TITLE, url=site.add("/go-1", redirect("/x/members")))
    allowed = make.item(feed, TITLE, url=site.add("/go-2", redirect(site.add("/open", article(TITLE)))))
    run()
    assert sorted(paths(site)) == ["/go-1", "/go-2", "/open", "/robots.txt"]
    assert (evidence(forbidden), evidence(redirected)) == (None, None)
    assert evidence(allowed)


def test_a_site_whose_rules_cannot_be_read_is_left_until_they_can(make, feed, site, run):
    site.add("/robots.txt", in_turn(reply(status=500), reply("")))
    make.item(feed, TITLE, url=site.add("/a", article(TITLE)))
    assert run() == run(NOON + timedelta(minutes=5)) == 0
    assert paths(site) == ["/robots.txt"]
    assert run(NOON + timedelta(hours=7)) == 1


def test_a_crawl_delay_holds_between_turns(make, feed, site, run):
    site.add("/robots.txt", "User-agent: *\nCrawl-delay: 600")
    for name in "abc":
        make.item(feed, TITLE, url=site.add(f"/{name}", article(TITLE)))
    assert [run(NOON + timedelta(minutes=minutes)) for minutes in (0, 5, 11)] == [1, 0, 1]


@pytest.mark.parametrize("as_date", [False, True])
def test_a_site_that_asks_for_fewer_requests_gets_none_for_a_while(make, feed, site, run, as_date):
    def busy(handler):
        until = format_datetime(utc_now() + timedelta(hours=2), usegmt=True)
        headers = {"Retry-After": until if as_date else "7200"}
        reply(status=429, headers=headers)(handler)

    for name in "ab":
        make.item(feed, TITLE, url=site.add(f"/{name}", busy))
    run()
    run(NOON + timedelta(minutes=90))
    assert paths(site) == ["/robots.txt", "/b"]
    run(NOON + timedelta(minutes=130))
    assert len(paths(site)) == 3


def test_the_budget_holds_across_connections_and_is_renewed_each_day(settings, make, feed, site, run):
    for number in range(12):
        make.item(feed, TITLE, url=site.add(f"/{number}", article(TITLE)))
    databases = [open_database(settings) for _ in range(3)]
    with ThreadPoolExecutor(3) as workers:
        list(workers.map(lambda database: run(on=database, fetch="always", daily_budget=5), databases))
    for database in databases:
        database.close()
    run(fetch="always", daily_budget=5)
    assert len(site.requests) == 5
    run(NOON + timedelta(hours=13), fetch="always", daily_budget=5)
    assert len(site.requests) == 10


def test_shared_links_are_fetched_but_leave_some_budget_for_close_calls(make, feed, site, run):
    for number in range(12):
        text = "submitted by /u/alice [link] [comments]"
        make.item(feed, TITLE, text, url=site.add(f"/{number}", article(TITLE)))

    run(daily_budget=8), run(daily_budget=8)

    assert len(site.requests) == 1 + 6  # with robots.txt


def test_a_public_feed_cannot_lead_to_a_private_address(make, user, site, intranet, run, evidence):
    secret = intranet.add("/secret", article(TITLE))
    feed = make.feed(user, allow_private=True)  # added by an administrator, but served publicly
    make.item(feed, TITLE, url=secret)
    make.item(feed, TITLE, url=site.add("/go-1", redirect(secret)))
    linking = make.item(feed, TITLE, url=site.add("/a", article(TITLE, secret)), links=(Link(secret + "2"),))
    assert run(depth=3) == 1
    assert len(evidence(linking).links) == 1
    assert intranet.requests == []


def test_what_a_private_feed_fetched_is_not_served_to_a_public_one(
    database, make, user, feed, site, intranet, run, evidence
):
    outside = site.add("/outside", article("Outside", intranet.add("/other", article("Other"))))
    url = intranet.add("/memo", article(TITLE, outside))
    private_feed = make.feed(user)
    mark_private(database, private_feed)
    inside = make.item(private_feed, TITLE, url=url)
    run(depth=3)
    stranger = make.item(feed, TITLE, url=url)
    run(depth=3)
    assert levels(evidence(inside)) == [["outside"], ["other"]]
    assert evidence(stranger) is None
    assert paths(intranet) == ["/robots.txt", "/memo"]


def test_credentials_go_only_to_the_items_own_page_on_the_feeds_server(make, user, feed, site, run):
    with Server() as elsewhere:
        members = make.feed(user, site.url("/feed"), access={"headers": {"Cookie": "pass=1"}})
        url = site.add("/a", article(TITLE, "/b"))
        make.item(members, TITLE, url=url)
        make.item(members, TITLE, url=site.add("/go-1", redirect(elsewhere.url("/c"))))
        make.item(members, TITLE, url=elsewhere.url("/d"))
        run(depth=2)
        make.item(feed, TITLE, url=url)
        run()
    with_cookie = [seen.path for seen in site.requests + elsewhere.requests if "cookie" in seen.headers]
    assert sorted(with_cookie) == ["/a", "/go-1"]
    assert len(site.seen("/a")) == 2


@pytest.mark.parametrize(
    "answer",
    [
        reply(status=404),
        reply(b"%PDF <", headers={"Content-Type": "application/pdf"}),
        reply("no markup"),
        redirect("/a"),
        article("We value your privacy", head='<link rel="canonical" href="/consent">'),
    ],
)
def test_a_page_that_is_not_the_article_is_no_evidence_and_is_not_asked_for_again(
    make, feed, site, run, evidence, answer
):
    item = make.item(feed, TITLE, url=site.add("/a", answer))
    assert run() == 0
    asked = len(site.requests)
    assert run(NOON + timedelta(hours=7)) == 0
    assert evidence(item) is None
    assert len(site.requests) == asked


def test_a_paywalls_words_are_not_the_articles_text(make, feed, site, run, evidence):
    wall = ["Subscribe today to keep reading this and everything else that we publish, for a pound."]
    item = make.item(feed, TITLE, url=site.add("/a", article(TITLE, paragraphs=wall)))
    run()
    assert evidence(item).text == ""


def test_items_that_share_one_page_take_nothing_from_it(make, feed, site, run):
    url = site.add("/changes", article("Version released"))
    for number in (1, 2):
        make.item(feed, f"Version {number} released", url=f"{url}#v{number}")
    make.item(feed, TITLE, url=site.add("/", article(TITLE)))
    assert run() == 0
    assert site.requests == []


def test_a_canonical_address_that_different_articles_claim_makes_no_copies(
    make, user, feed, site, run, evidence
):
    head = '<link rel="canonical" href="/news/article.php">'
    ids = [
        make.item(of, title, url=site.add(f"/{len(title)}", article(title, head=head)))
        for of, title in (
            (feed, "Orchestra appoints conductor"),
            (make.feed(user), TITLE),
            (feed, "Ferry fares rise"),
        )
    ]
    run()
    assert sum(bool(evidence(item).canonical_url) for item in ids) == 1


def test_a_page_is_fetched_once_until_the_cache_expires(database, make, user, site, run, evidence):
    url = site.add("/a", article(TITLE))
    first = make.item(make.feed(user), TITLE, url=url)
    make.item(make.feed(user), TITLE, url=url)
    assert run() == 2
    assert len(site.seen("/a")) == 1
    with database.write() as db:
        assert expire_page_cache(db, NOON + timedelta(hours=1)) == 0
        assert expire_page_cache(db, NOON + timedelta(days=8)) == 2  # with robots.txt
    assert evidence(first)


def test_an_item_that_moves_loses_its_old_page(database, make, feed, site, run, evidence):
    item = make.item(feed, TITLE, url=site.add("/a", article(TITLE, "/old")))
    run()
    with database.write() as db:
        update_items(db, {item: FeedItem(TITLE, site.add("/b", article(TITLE, "/new")))}, NOON)
    run()
    assert levels(evidence(item)) == [["new"]]


def test_a_stopped_job_makes_no_request(make, feed, site, run):
    make.item(feed, TITLE, url=site.add("/a", article(TITLE)))
    stop = Event()
    stop.set()
    assert run(stop=stop) == 0
    assert site.requests == []


def test_a_feed_that_always_wants_full_text_gets_it_outside_the_budget(database, make, user, feed, site, run):
    wanted = make.item(feed, TITLE, SUMMARY, url=site.add("/a", article(TITLE)))
    walled = make.item(feed, TITLE, SUMMARY, url=site.add("/b", article("We value your privacy")))
    other = make.item(make.feed(user), TITLE, SUMMARY, url=site.add("/c", article(TITLE)))
    with database.write() as db:
        change_subscription(db, user.id, feed.id, NOON, full_text=True)
    run(fetch="never", daily_budget=0)
    run(fetch="never", daily_budget=0)
    with database.read() as db:
        assert list(full_texts(db, [wanted, walled, other])) == [wanted]
    assert sorted(paths(site)) == ["/a", "/b", "/robots.txt"]
