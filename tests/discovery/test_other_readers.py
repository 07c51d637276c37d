import pytest

from aggregator.discovery.readers.admission import is_plain_address
from aggregator.discovery.readers.scoring import Audience, score_feeds
from aggregator.discovery.suggest import suggestions
from aggregator.discovery.visits import visit_suggested_sites
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits
from aggregator.library.editing import change_subscription, unsubscribe
from aggregator.settings import DiscoverySettings
from aggregator.store.discovery.contributors import own_follows
from aggregator.store.discovery.interests import set_weights
from aggregator.store.discovery.site_visits import allow_visits, load_visits
from aggregator.store.feeds.merge import fold_double_subscriptions
from aggregator.values.interests import Weights, site_of
from aggregator.values.recipes import Recipe
from tests.support.cited_web import FOOD, SKY, STARRED, publish
from tests.support.contributors import Community, turned_on
from tests.support.factory import NOON
from tests.support.http import Server, reply
from tests.support.pages import paths


@pytest.fixture
def community(make, settings):
    return Community(make, turned_on(settings))


def test_feeds_of_similar_readers_come_before_popular_ones(community):
    community.readers(3, "comets", "planets")
    community.readers(6, "bread")
    sky, newcomer = community.reader("comets", consent=False), community.reader(consent=False)

    assert [(each.title, each.beside and each.beside.title) for each in community.suggested(sky)] == [
        ("Planets", "Comets"),
        ("Bread", None),
    ]
    assert community.titles(newcomer)[0] == "Bread"


def test_a_user_who_did_not_consent_has_no_effect_on_anyones_suggestions(community):
    users = [
        *community.readers(2, "comets", "planets", "tides", "rare"),
        community.reader("comets", "planets", "tides"),
        *community.readers(3, "bread"),
        community.reader("comets"),
        community.reader("bread", consent=False),
    ]
    before = [community.suggested(user) for user in users]

    outsiders = community.readers(3, "bread", "tides", "rare", "theirs", consent=False)
    for outsider in outsiders:
        community.star(outsider, "tides")
    community.mark_private(outsiders[0], "rare")

    assert all(before) and [community.suggested(user) for user in users] == before
    for outsider in outsiders:
        community.consent(outsider, True)
    assert all(community.suggested(user) != old for user, old in zip(users, before, strict=True))
    for outsider in outsiders:
        community.consent(outsider, False)
    assert [community.suggested(user) for user in users] == before


def test_nothing_is_suggested_or_consented_to_until_the_administrator_turns_it_on(community, make, settings):
    community.readers(3, "comets")
    off, asker = Community(make, settings), make.user()
    off.readers(3, "early")

    assert settings.discovery == DiscoverySettings(other_readers=False)
    assert (off.titles(asker), community.titles(asker)) == ([], ["Comets"])


def test_three_other_people_are_needed_however_the_address_is_spelt(community):
    community.reader("comets", "http://comets.example.org/feed", "https://www.comets.example.org/feed/")
    community.reader("comets")
    asker = community.reader()
    assert community.titles(asker) == []

    community.reader("http://comets.example.org/feed")
    assert community.titles(asker) == ["Comets"]


def test_the_asker_is_not_one_of_the_three(community):
    community.readers(2, "rare", "tides")
    community.reader("tides")
    (found,) = community.suggested(community.reader("rare"))
    assert (found.title, found.beside) == ("Tides", None)


def test_following_what_one_or_two_people_follow_does_not_bring_up_their_other_feeds():
    audiences = {"apples": Audience(0b000111), "pears": Audience(0b111000)}
    unprobed = score_feeds({}, audiences)
    for followers in (0b100000, 0b110000, 0b110011):
        assert score_feeds({"probe": 1}, audiences | {"probe": Audience(followers)}) == unprobed
    assert score_feeds({"probe": 1}, audiences | {"probe": Audience(0b111000)})[0].feed == "pears"


def test_stars_count_only_from_three_readers(community):
    *two, third = community.readers(3, "apples", "pears")
    asker = community.reader()
    before = community.suggested(asker)
    for user in two:
        community.star(user, "pears")
    assert community.suggested(asker) == before

    community.star(third, "pears")
    assert [(each.title, each.starred) for each in community.suggested(asker)] == [
        ("Pears", True),
        ("Apples", False),
    ]


def test_only_ordinary_public_feeds_take_part(community, database):
    secret = "https://pod.example.org/feed?token=abc"
    names = "plain", "inside", "gone", "unread", "marked", "paused", "left", secret
    *_, user = everyone = community.readers(3, *names, title="My own name", folder="My folder")
    for each in everyone:
        community.follow(each, "locked", access={"username": "ann", "password": "x"})
        community.follow(each, "page", recipe=Recipe())
        community.follow(each, "owned", access={"username": "ann"})
        community.change(each, "owned", access=None)
    community.change(user, "inside", is_private=True)
    community.change(user, "gone", retired=True)
    community.change(user, "unread", succeeded_at=None)
    community.change(user, "plain", title="", site_url="http://10.0.0.7/ann")
    community.mark_private(user, "marked")
    community.follow(user, "http://marked.example.org/feed")
    community.star(user, "left")
    with database.write() as db:
        change_subscription(db, user.id, community.subscriptions[user.id, "paused"].id, NOON, paused=True)
        unsubscribe(db, user.id, community.subscriptions[user.id, "left"].id)

    found = community.suggested(community.reader())

    assert [(each.title, each.site) for each in found] == [("plain.example.org", "plain.example.org")]


def test_a_mark_survives_when_two_feeds_become_one(community, database):
    user = community.reader("old", "new")
    community.mark_private(user, "old")
    with database.write() as db:
        fold_double_subscriptions(db, *(community.subscriptions[user.id, n].feed_id for n in ("old", "new")))
        assert [each.private for each in own_follows(db, user.id)] == [True]


def test_unwanted_sites_and_other_feeds_of_a_followed_page_are_not_suggested(community, database):
    user, *_ = community.readers(3, "apples", "pears", "plums")
    asker = community.reader("atom")
    community.change(user, "pears", site_url="https://pears.example.org/")
    community.change(asker, "atom", site_url="http://pears.example.org")
    with database.write() as db:
        set_weights(db, asker.id, Weights(sources={"apples.example.org": -1}))
    assert community.titles(asker) == ["Plums"]


@pytest.mark.parametrize(
    "url",
    [
        "https://sky.example/feed",
        "http://www.sky.example/blog/?feed=rss2&lang=en",
        "https://feeds.sky.example/TheNightSky?format=xml",
        "https://9to5sky.example/@stargazer/2026/atom.xml",
        "https://www.youtube.com/feeds/videos.xml?channel_id=UCx7Qk2mZr9TbW4hN1pLs8Vg",
    ],
)
def test_plain_addresses(url):
    assert is_plain_address(url)


@pytest.mark.parametrize(
    "url",
    [
        "https://ann:word@sky.example/feed",
        "https://sky.example/feed?pass=word",
        "https://sky.example/feed?format=f81d4fae7dec",
        "https://sky.example/feed;session=word",
        "https://sky.example/feed#word",
        "https://sky.example/feed/f81d4fae-7dec-11d0-a765-00a0c91e6bf6.rss",
        "https://sky.example/feeds/x7qk2mzr9tbw4hn1.xml",
        "https://sky.example/feeds/kwvhtzpqmrbd.xml",
        "https://sky.example/feeds/4811/9532/7710",
        "https://sky.example/%70rivate/feed",
        "https://sky.example/ann@mail.example/feed",
        "https://x7qk2mzr9tbw.sky.example/feed",
        "https://www.youtube.com/feeds/videos.xml?playlist_id=PLword",
        "http://10.0.0.7/feed",
        "http://[fd00::1]/feed",
        "http://[broken/feed",
        "http://wiki/feed",
        "http://wiki.lan/feed",
        "mailto:letters@sky.example",
        "newsletter://sky.example/weekly",
    ],
)
def test_addresses_that_may_be_private_or_hold_a_secret(url):
    assert not is_plain_address(url)


@pytest.fixture
def publisher():
    with Server() as server:
        publish(server, "Sky", SKY, "/sky")
        publish(server, "Food", FOOD, "/food")
        yield server


def shared_addresses(publisher):
    return [publisher.url(path).replace("127.0.0.1", "shared.example") for path in ("/food", "/sky")]


def visit(community, user, is_public=True):
    with community.database.write() as db:
        allow_visits(db, user.id, True, NOON)
    fetcher = Fetcher(Limits(timeout=5, host_gap=0), lambda host: ["127.0.0.1"], lambda address: is_public)
    visit_suggested_sites(community.database, community.settings, NOON, fetcher=fetcher)


def stored(community, user):
    with community.database.read() as db:
        return list(load_visits(db, user.id))


def test_the_crawler_starts_from_shared_feeds_and_forgets_them_on_withdrawal(community, publisher, database):
    food, sky = shared_addresses(publisher)
    first, second, _ = community.readers(3, food, sky)
    asker = community.reader("own", consent=False)
    community.star(asker, "own", STARRED[0])
    assert [each.url for each in community.suggested(asker)] == [food, sky]

    visit(community, asker)

    best, _ = community.suggested(asker)
    assert ([item.title for item in best.visit.items], "comet" in best.concepts) == (SKY, True)
    assert paths(publisher) == ["/robots.txt", "/food", "/sky"]
    with database.write() as db:
        set_weights(db, asker.id, Weights(sources={site_of(sky): 1}))
        assert [each.visit for each in suggestions(db, asker.id)] == [None]
    community.mark_private(first, sky)
    assert stored(community, asker) == [food]
    community.consent(second, False)
    assert (community.suggested(asker), stored(community, asker)) == ([], [])


def test_a_withdrawal_stops_a_round_of_visits_that_is_under_way(community, publisher):
    user, *_ = community.readers(3, *shared_addresses(publisher))
    asker = community.reader()

    def withdraw_and_answer(request):
        community.consent(user, False)
        return reply(status=404)(request)

    publisher.add("/robots.txt", withdraw_and_answer)
    visit(community, asker)

    assert (paths(publisher), stored(community, asker)) == (["/robots.txt", "/food"], [])


def test_other_readers_cannot_lead_the_crawler_to_a_private_address(community, publisher):
    community.readers(3, *shared_addresses(publisher), allow_private=True)
    asker = community.reader()
    visit(community, asker, is_public=False)
    assert (publisher.requests, len(stored(community, asker))) == ([], 2)
