import pytest

from aggregator.clock import utc_now
from aggregator.store.accounts.app_passwords import create_app_password, fever_key
from aggregator.webhooks.delivery import call_webhooks
from tests.support.browser import accessibility_faults
from tests.support.factory import NOON
from tests.support.services import CREDENTIALS, SECRET, ntfy_url, service


def test_connecting_saving_and_sharing(site, make, open_page, settings, database):
    feed = make.feed(site.user)
    entry = make.item(feed, "Quay opens", url="https://paper.example.org/quay")
    with service("wallabag") as wallabag:
        page = open_page(f"{site.url}/settings/sending/new/wallabag")
        for name, value in {"address": wallabag.base, **CREDENTIALS["wallabag"], "password": "no"}.items():
            page.fill(f"[name={name}]", value)
        page.click("text=Connect and test")
        assert "Wallabag refused" in page.inner_text(".flash")
        assert "1 failing service" in page.inner_text("#sidebar")
        assert accessibility_faults(page) == []
        page.click(".card >> text=Edit")
        assert SECRET not in page.content()
        page.fill("[name=password]", CREDENTIALS["wallabag"]["password"])
        page.click("button.primary")
        assert "accepted" in page.inner_text(".flash") and SECRET not in page.content()
        assert "failing" not in page.inner_text("#sidebar")

        page.add_init_script("navigator.share = async (given) => { window.shared = given; }")
        page.goto(site.url)
        page.keyboard.type("jbb")
        page.wait_for_selector(".toast >> text=/aved to Wallabag/")
        page.goto(f"{site.url}/stories/{entry}")
        page.click("text=Save to Wallabag")
        page.wait_for_selector("text=Already saved to Wallabag.")
        page.click(".share")

    assert [each["title"] for each in wallabag.saved] == ["Quay opens"]
    assert page.evaluate("shared") == {"url": "https://paper.example.org/quay", "title": "Quay opens"}


def test_star_saves_from_every_face(site, make, settings, database):
    feed, client = make.feed(site.user), site.client()
    web, item, story, greader, fever = (make.item(feed) for _ in range(5))
    with database.write() as db:
        password = create_app_password(db, site.user, "Phone", NOON)
    bearer, google = ({"Authorization": scheme + password} for scheme in ("Bearer ", "GoogleLogin auth="))
    with service("readeck") as readeck:
        client.submit("/settings/sending/new/readeck", address=readeck.base, token=SECRET, on_star="true")
        client.submit(f"/stories/{web}/mark/star")
        client.patch(f"/api/v1/items/{item}", json={"starred": True}, headers=bearer)
        client.patch(f"/api/v1/stories/{story}", json={"starred": True}, headers=bearer)
        starring = {"i": greader, "a": "user/-/state/com.google/starred"}
        client.post("/reader/api/0/edit-tag", data=starring, headers=google)
        marking = {"api_key": fever_key(site.user.name, password), "mark": "item", "as": "saved", "id": fever}
        client.post("/fever/?api", data=marking)
        call_webhooks(database, settings, utc_now())

    assert len(readeck.saved) == 5


def test_rule_made_on_a_page_notifies_through_apprise(site, make, open_page, settings, database):
    pytest.importorskip("apprise")
    make.item(make.feed(site.user), "Harbour “opens”", url="https://paper.example.org/quay")
    with service("ntfy") as ntfy:
        page = open_page(f"{site.url}/settings/sending/new/apprise")
        page.fill("[name=apprise_url]", ntfy_url(ntfy))
        page.click("text=Connect and test")
        assert "ntfy accepted" in page.inner_text(".flash") and SECRET not in page.content()
        page.click("text=Add a rule")
        page.fill("[name=pattern]", "harbour")
        page.check("[name=on_stored]")
        page.click("text=Save rule")
        assert "Send to ntfy when" in page.inner_text(".lines")
        call_webhooks(database, settings, NOON.replace(hour=13))

    assert [each["title"] for each in ntfy.saved] == ["A test from Aggregator", "Harbour “opens”"]
    assert ntfy.saved[1]["message"].endswith("https://paper.example.org/quay")
