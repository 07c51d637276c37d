from contextlib import ExitStack
from datetime import timedelta

import pytest

from aggregator.crawling.link_graph import update_link_graph
from aggregator.discovery import visit_limits
from aggregator.discovery import visits as discover
from aggregator.discovery.cited_sites import Way
from aggregator.discovery.reader_profile import reader_profile
from aggregator.discovery.suggest import suggestions
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits
from aggregator.settings import PagesSettings
from aggregator.store.discovery.interests import set_weights
from aggregator.store.discovery.site_visits import allow_visits
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.values import Link
from aggregator.values.interests import Weights, site_of
from tests.support.cited_web import FOOD, SKY, STARRED, publish, star
from tests.support.factory import NOON
from tests.support.http import Server, in_turn, reply
from tests.support.pages import HTML, paths

PRIVATE_HOST = "127.0.0.2"


class Reader:
    def __init__(self, make, settings, servers):
        self.make, self.database, self.settings, self.servers = make, make.database, settings, servers
        self.user = make.user()
        self.feed = make.feed(self.user)
        for _ in range(3):  # they show which site the feed's articles are on
            make.item(self.feed)

    def site(self, name, titles, host="127.0.0.1"):
        server = self.servers.enter_context(Server(host))
        publish(server, name, titles)
        return server

    def star(self, title, *sites):
        urls = (site if isinstance(site, str) else site.url("/posts/1") for site in sites)
        return star(self.make, self.user, self.feed, title, *urls)

    def allow(self):
        with self.database.write() as db:
            allow_visits(db, self.user.id, True, NOON)

    def weigh(self, **weights):
        with self.database.write() as db:
            set_weights(db, self.user.id, Weights(**weights))

    def turn(self, hours=0, **pages):
        fetcher = Fetcher(Limits(timeout=5, host_gap=0), is_public=lambda address: address != PRIVATE_HOST)
        settings = self.settings.model_copy(update={"pages": PagesSettings(**pages)})
        discover.visit_suggested_sites(
            self.database, settings, NOON + timedelta(hours=hours), fetcher=fetcher
        )

    def queue(self):
        with self.database.read() as db:
            return suggestions(db, self.user.id)

    def titles(self):
        return [each.visit.title for each in self.queue() if each.visit and each.visit.feed_url]

    def profile(self):
        with self.database.read() as db:
            return reader_profile(db, self.user.id)


@pytest.fixture
def reader(make, settings):
    with ExitStack() as servers:
        yield Reader(make, settings, servers)


def test_a_relevant_feed_is_suggested_ahead_of_an_irrelevant_one_that_is_cited_more(reader):
    sky, food = reader.site("Sky", SKY), reader.site("Food", FOOD)
    reader.star(STARRED[0], sky, food)
    for number, title in enumerate(STARRED[1:], 2):
        reader.star(title, food.url(f"/posts/{number}"))
    assert [each.site for each in reader.queue()] == [site_of(food.url("/")), site_of(sky.url("/"))]

    reader.allow()
    reader.turn()

    best, worst = reader.queue()
    assert reader.titles() == ["Sky", "Food"]
    assert (len(best.mentions), len(worst.mentions)) == (1, 4)
    assert {"comet", "telescope"} <= set(best.concepts)
    assert [item.title for item in best.visit.items] == SKY
    reader.turn(hours=48)
    assert paths(sky) == paths(food) == ["/robots.txt", "/", "/feed"]


def test_nothing_is_visited_without_the_readers_and_the_installations_leave(reader):
    sky = reader.site("Sky", SKY)
    reader.star(STARRED[0], sky)
    reader.turn()
    reader.allow()
    reader.turn(fetch="never")
    assert sky.requests == []


def test_a_visit_that_the_budget_cuts_short_goes_on_next_day(reader):
    sky = reader.site("Sky", SKY)
    reader.star(STARRED[0], sky)
    reader.allow()
    reader.turn(daily_budget=2)
    reader.turn(hours=3, daily_budget=2)
    assert paths(sky) == ["/robots.txt", "/"]
    reader.turn(hours=13, daily_budget=2)
    assert (paths(sky), reader.titles()) == (["/robots.txt", "/", "/feed"], ["Sky"])


def test_only_so_many_sites_are_visited_a_day_and_the_best_first(reader, monkeypatch):
    monkeypatch.setattr(visit_limits, "SITES_A_DAY", 1)
    sky, food = reader.site("Sky", SKY), reader.site("Food", FOOD)
    reader.star(STARRED[0], sky.url("/comet-telescope"), food)
    reader.allow()
    reader.turn()
    reader.turn(hours=2)
    assert reader.titles() == ["Sky"]
    reader.turn(hours=24)
    assert reader.titles() == ["Sky", "Food"]


def test_robots_txt_is_obeyed_for_pages_feeds_and_pauses(reader):
    closed, no_feed, slow = sites = [reader.site(name, SKY) for name in ("Closed", "No feed", "Slow")]
    for site, rule in zip(sites, ("Disallow: /", "Disallow: /feed", "Crawl-delay: 60"), strict=True):
        site.add("/robots.txt", f"User-agent: *\n{rule}")
    reader.star(STARRED[0], *sites)
    reader.allow()
    reader.turn()
    assert paths(slow) == ["/robots.txt", "/"]
    reader.turn(hours=0.1)
    assert (paths(closed), paths(no_feed), reader.titles()) == (
        ["/robots.txt"],
        ["/robots.txt", "/"],
        ["Slow"],
    )


def test_a_public_feed_or_site_cannot_lead_to_a_private_address(reader):
    intranet, lure = reader.site("Intranet", SKY, PRIVATE_HOST), reader.site("Lure", SKY)
    link = f'<link rel="alternate" type="application/rss+xml" href="{intranet.url("/feed")}">'
    lure.add("/", reply(f"<html><head>{link}</head></html>", headers=HTML))
    reader.star(STARRED[0], intranet, lure)
    reader.allow()
    reader.turn()
    assert (intranet.requests, reader.titles(), paths(lure)) == ([], [], ["/robots.txt", "/"])


def test_repeats_are_counted_against_the_readers_own_stories(reader, make):
    sky = reader.site("Sky", [STARRED[0], *FOOD])
    reader.star(STARRED[0], sky)
    make.item(reader.feed, FOOD[0], url=sky.url("/posts/1"))
    make.item(make.feed(make.user()), FOOD[1], url=sky.url("/posts/2"))
    reader.allow()
    reader.turn()
    (found,) = reader.queue()
    assert (found.visit.repeats, found.visit.compared) == (2, 4)


def test_not_interested_lowers_similar_sites(reader):
    comets, more_comets = reader.site("Comets", SKY), reader.site("More comets", SKY[:2])
    planets = reader.site("Planets", ["Neptune tonight", "Rings of Saturn", "A shower on Titan"])
    reader.star(STARRED[0], comets, more_comets, planets)
    reader.star(STARRED[3])
    reader.allow()
    reader.turn()
    assert reader.titles()[-1] == "Planets"

    reader.weigh(sources={site_of(comets.url("/")): -1})

    assert reader.titles() == ["Planets", "More comets"]
    assert reader.queue()[-1].lowered_by == site_of(comets.url("/"))


def test_the_readers_own_weights_change_the_order(reader):
    reader.star(STARRED[0], "https://sky.example/comets", "https://food.example/sourdough")
    assert reader.queue()[0].site == "sky.example"
    reader.weigh(concepts={"comet": 0, "sourdough bread": 1}, sources={"named.example": 0.5})
    assert [each.site for each in reader.queue()] == ["food.example", "sky.example", "named.example"]
    assert "comet" not in reader.profile().learned.concepts


def test_stars_outweigh_reading_and_clearing_a_list_teaches_nothing(reader, make, database):
    reader.star("Comet")
    read, cleared = make.item(reader.feed, "Violin"), [make.item(reader.feed, "Garlic") for _ in range(21)]
    with database.write() as db:
        mark_stories_read(db, reader.user.id, [read], NOON)
        mark_stories_read(db, reader.user.id, cleared, NOON + timedelta(minutes=1))
    assert reader.profile().learned.concepts == {"comet": 1, "violin": pytest.approx(0.25**0.5)}


def test_a_footer_counts_as_one_citation(reader):
    for number, title in enumerate(STARRED):
        reader.star(title, "https://footer.example/1", *[f"https://cited.example/{number}"] * (number < 2))
    assert [each.site for each in reader.queue()] == ["cited.example", "footer.example"]


def test_followed_sites_are_not_suggested(reader, make):
    make.feed(reader.user, "https://rss.sky.example/all")
    reader.star(STARRED[0], "https://www.sky.example/a", "https://other.example/b", "mailto:x@mail.example")
    assert [each.site for each in reader.queue()] == ["other.example"]


def test_sites_cited_beside_or_linking_to_the_readers_pages_are_found_in_their_own_items(
    reader, make, database
):
    liked = "https://known.example/2026/comet-1"
    reader.star(STARRED[0], liked)
    for feed, name in ((reader.feed, "mine"), (make.feed(make.user()), "theirs")):
        urls = liked, f"https://near-{name}.example/a/1", f"https://far-{name}.example/a/2"
        content = '<p>See <a href="{}">one</a> and <a href="{}">two</a>.</p><p><a href="{}">Three</a></p>'
        links = tuple(Link(url, "text") for url in urls)
        make.item(feed, content=content.format(*urls), links=links, url=f"https://{name}.example/post/1")
    update_link_graph(database)
    assert {each.site: each.mentions[0].way for each in reader.queue()} == {
        "known.example": Way.CITED,
        "near-mine.example": Way.BESIDE,
        "mine.example": Way.CITING,
    }


def test_platforms_and_short_links_are_not_suggested(reader):
    platforms = [
        "https://m.facebook.com/sky",
        "https://en.wikipedia.org/wiki/Comet",
        "https://exm.pl/3gUx9Tq",
    ]
    reader.star(STARRED[0], *platforms, "https://sky.io/comets", "https://box.com.example/2026")

    assert {each.site for each in reader.queue()} == {"sky.io", "box.com.example"}


@pytest.mark.parametrize("path", ["/robots.txt", "/", "/feed"])
def test_a_site_that_is_unavailable_is_visited_again(reader, path):
    sky = reader.site("Sky", SKY)
    sky.add(path, in_turn(reply(status=503), sky.routes.get(path, reply(status=404))))
    reader.star(STARRED[0], sky)
    reader.allow()
    reader.turn()
    assert reader.queue()[0].visit.will_be_repeated

    reader.turn(hours=1.1)
    assert reader.titles() == ["Sky"]


def test_a_feed_is_found_behind_a_broken_home_page_and_by_the_link_header(reader):
    broken, headed = reader.site("Broken", SKY), reader.site("Headed", FOOD)
    broken.add("/", reply(status=500))
    publish(headed, "By header", SKY, path="/odd")
    link = '</odd>; rel="alternate"; type="application/rss+xml"'
    headed.add("/", reply("<html></html>", headers={**HTML, "Link": link}))
    reader.star(STARRED[0], broken, headed)
    reader.allow()
    reader.turn()
    assert sorted(reader.titles()) == ["Broken", "By header"]
