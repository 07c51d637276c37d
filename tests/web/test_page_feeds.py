import pytest

from aggregator.library.following import subscribe
from aggregator.library.subscribe import export_feeds, import_feeds
from aggregator.polling.poll import poll_feeds
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.reading.stories import every_entry
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.factory import NOON
from tests.support.http import Server

BRIDGE, LIBRARY, BUS = "Harbour bridge closes for repairs", "Library opens on Sundays", "New bus line opens"


def listing(*titles, kind="post"):
    rows = "".join(
        f'<div class="{kind}"><h2><a href="/{title[:3]}">{title}</a></h2>'
        f"<p>The council has decided on this at its meeting.</p></div>"
        for title in titles
    )
    jobs = '<li><a href="/j1">Gardener wanted</a></li><li><a href="/j2">Driver wanted</a></li>'
    return f"<html><title>Town hall</title><main>{rows}</main><ul class=jobs>{jobs}</ul></html>"


@pytest.fixture
def town():
    with Server() as server:
        server.add("/news", listing(BRIDGE, LIBRARY))
        yield server


def titles(database, user):
    with database.read() as db:
        return sorted(entry.title for batch in every_entry(db, user.id) for entry in batch)


def test_a_page_is_followed_breaks_and_is_mended(site, town, open_page, database, settings):
    page = open_page(f"{site.url}/feeds/add?url={town.url('/news')}", **PHONE)
    page.get_by_role("button", name="Follow", exact=True).click()
    page.get_by_role("button", name="Make a feed from this page").click()
    page.wait_for_selector("#preview")
    assert page.locator("#preview a").all_inner_texts() == [BRIDGE, LIBRARY]
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
    assert titles(database, site.user) == []
    page.get_by_role("button", name="Follow", exact=True).click()
    page.get_by_text("You now follow this page.").wait_for()

    town.add("/news", listing(BUS, BRIDGE, LIBRARY, kind="teaser"))
    assert poll_feeds(database, settings, everything=True).failed == 1
    page.reload()
    assert "“div.post” finds nothing" in page.locator(".notice.error").inner_text()
    page.get_by_role("link", name="See its settings").click()
    page.get_by_role("link", name="Change its selectors").click()
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Try these 3").click()
    page.wait_for_selector("#preview")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Saved.").wait_for()

    assert titles(database, site.user) == [BRIDGE, LIBRARY, BUS]
    assert page.locator(".notice.error").count() == 0


@pytest.mark.both_databases
def test_selectors_stay_with_their_user_and_travel_in_opml(site, town, make, database, settings):
    url, jobs, plain, mover = (
        town.url("/news"),
        make.user(is_admin=True),
        make.user(),
        make.user(is_admin=True),
    )
    with database.write() as db:
        for user in (jobs, plain):
            subscribe(db, user.id, url, NOON)
    made = site.client(jobs).submit("/feeds/from-page", url=url, items="//ul/li", save="true")
    with database.read() as db:
        opml = export_feeds(db, jobs.id)
    assert import_feeds(database, mover, opml.replace("//ul/li", "//h2").encode(), NOON).notes == ()
    editing = made.headers["location"].rpartition("/")[2]
    assert site.client(mover).submit("/feeds/from-page", url=url, editing=editing).status_code == 404

    town.add("/news", listing(BUS, BRIDGE))
    poll_feeds(database, settings, everything=True)

    assert titles(database, jobs) == ["Driver wanted", "Gardener wanted"]
    assert titles(database, mover) == [BRIDGE, BUS]
    assert titles(database, plain) == []
    with database.read() as db:
        assert "private network" in list_subscriptions(db, plain.id)[0].error


def test_only_an_administrator_may_preview_a_private_page(site, town, make):
    answer = site.client(make.user()).submit("/feeds/from-page", url=town.url("/news"))

    assert (answer.status_code, town.requests) == (400, [])
    assert "private network" in answer.text
