import pytest

from aggregator.clock import utc_now
from aggregator.discovery.visits import visit_suggested_sites
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.links.page_cache import spend_request
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.cited_web import SKY, STARRED, publish, star
from tests.support.http import Server


@pytest.fixture
def sky(site, make, database, settings):
    """The address of a feed that the reader's starred item led to, once it has been visited."""
    with Server() as server:
        publish(server, "Sky &amp;lt;b&amp;gt;", SKY)
        star(make, site.user, make.feed(site.user), STARRED[0], server.url("/posts/1"))
        site.client().submit("/discover/visits?allow=true")
        fetcher = Fetcher(Limits(timeout=5, host_gap=0), is_public=lambda address: True)
        visit_suggested_sites(database, settings, utc_now(), fetcher=fetcher)
        return server.url("/feed")


def test_dismissing_undoing_and_subscribing(site, sky, database, open_page):
    page = open_page(f"{site.url}/discover")
    card = page.locator(".suggestion").inner_text()
    assert "Cited by 1 story you starred" in card
    assert SKY[0] in card
    assert "of 3 recent items would repeat" in card

    page.get_by_role("button", name="Not interested").click()
    page.get_by_text("Nothing to suggest yet").wait_for()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Subscribe").click()
    page.get_by_text("Nothing to suggest yet").wait_for()

    with database.read() as db:
        assert sky in [each.url for each in list_subscriptions(db, site.user.id)]


def test_a_profile_is_edited_and_moves_to_another_user(site, make):
    star(make, site.user, make.feed(site.user), "Comet")
    client, other = site.client(site.user), site.client(make.user())
    client.submit("/discover/profile/concepts/set", key=" Tide ", weight="-0.5")
    client.submit("/discover/profile/sources/set", key="https://www.sky.example/feed", weight="1")
    refused = client.submit("/discover/profile/concepts/set", key="tide", weight="2", follow=True)
    assert "from -1 to 1" in refused.text

    file = {"file": ("profile.apml", client.get("/discover/profile/export").content)}
    assert (
        "2 concepts and 2 sources" in other.submit("/discover/profile/import", files=file, follow=True).text
    )
    assert 'key="tide" value="-0.50"' in other.get("/discover/profile/export").text

    other.submit("/discover/profile/clear")
    assert "tide" not in other.get("/discover/profile/export").text
    assert "tide" in client.get("/discover/profile/export").text


def test_sources_names_the_feed_that_adds_nothing(site, make):
    paper, mirror = make.feed(site.user, title="Paper"), make.feed(site.user, title="Mirror")
    make.item(paper)
    for _ in range(5):
        make.story(site.user, make.item(paper), make.item(mirror))
    spare, _, rest = (
        site.client().get("/sources").text.partition("Which add nothing")[2].partition("Which overlap")
    )
    assert "Mirror" in spare
    assert "Paper" not in spare
    assert 'title="5 of 6 also in Mirror">83<' in rest


def test_pages_are_accessible_and_fit_a_phone(site, sky, make, open_page):
    first, second = (make.item(make.feed(site.user), "Comet returns") for _ in range(2))
    make.story(site.user, first, second)
    page = open_page(site.url, **PHONE, color_scheme="dark")
    for path in (
        "/lab",
        "/lab/enclosure",
        "/lab/links",
        "/lab/pages",
        f"/lab/items?first={first}&second={second}",
        "/lab/typed",
        "/discover",
        "/discover/profile",
        "/sources",
    ):
        assert page.goto(site.url + path).ok
        assert accessibility_faults(page) == []
        assert not scrolls_sideways(page), path


def test_no_visit_is_promised_for_today_once_the_budget_is_spent(site, make, database, settings):
    star(make, site.user, make.feed(site.user), STARRED[0], "https://sky.example/comets")
    client = site.client()
    assert "next few minutes" in client.submit("/discover/visits?allow=true", follow=True).text
    with database.write() as db:
        while spend_request(db, settings.pages.daily_budget, utc_now()):
            pass

    page = client.submit("/discover/visits?allow=true", follow=True).text

    assert "visited tomorrow" in page and "allowance is used up" in page
    assert "Next to be visited" not in page
