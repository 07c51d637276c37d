import pytest

from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways
from tests.support.contributors import Community, turned_on


@pytest.fixture
def settings(settings):
    return turned_on(settings)


@pytest.fixture
def community(make, settings):
    return Community(make, settings)


def test_contributing_marking_and_withdrawing_change_anothers_page_at_once(site, community, make):
    community.readers(2, "comets", title="Own name", folder="Own folder")
    user = community.reader("comets", consent=False, title="Own name")
    third, asker = site.client(user), site.client(make.user())
    feed = community.subscriptions[user.id, "comets"].id

    def is_suggested():
        page = asker.get("/discover/readers").text
        assert "Own " not in page and user.name not in page
        return "Comets" in page

    assert not is_suggested()
    third.submit("/discover/readers/consent?give=true")
    assert "mark them as private" in third.get(f"/feeds/{feed}/edit").text
    asker.submit("/discover/readers/feeds", feed=feed, private="true")
    assert is_suggested()
    third.submit("/discover/readers/feeds", feed=feed, private="true")
    assert not is_suggested()
    third.submit("/discover/readers/feeds", feed=feed, private="false")
    assert is_suggested()
    third.submit("/discover/readers/consent")
    assert not is_suggested()
    late = asker.submit("/discover/readers/subscribe?url=https://comets.example.org/feed", follow=True)
    assert "no longer suggested" in late.text


def test_dismissing_undoing_and_subscribing_on_a_phone(site, community, open_page):
    community.readers(3, "comets")
    page = open_page(f"{site.url}/discover/readers", **PHONE)
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)

    page.get_by_role("button", name="Not interested").click()
    page.get_by_text("A feed that you lack").wait_for()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Subscribe").click()
    page.get_by_role("link", name="Contribute…").click()
    page.get_by_role("checkbox", name="Comets").check()
    page.get_by_role("button", name="Mark as private").click()
    page.get_by_role("heading", name="Marked as private").wait_for()
    assert (accessibility_faults(page), scrolls_sideways(page)) == ([], False)
