import pytest

from aggregator.store.accounts.users import user_called
from tests.support.browser import PHONE, accessibility_faults, scrolls_sideways


def fill_in(page, button, **fields):
    for name, value in fields.items():
        page.locator(f"input[name={name}]:visible").first.fill(value)
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


@pytest.mark.both_databases
def test_two_users_read_apart(site, make, open_page):
    shared = "https://post.example.org/feed"
    ferry = make.item(make.feed(site.user, shared), "Ferry returns")
    make.item(make.feed(site.user), "Only for Alice")

    alice = open_page(f"{site.url}/settings/account")
    fill_in(alice, "Set password", username="alice", password="alice's secret", repeated="alice's secret")
    faults = accessibility_faults(alice)
    alice.get_by_role("link", name="Users").click()
    fill_in(alice, "Add user", name="bob", password="bob's secret")
    faults += accessibility_faults(alice)
    with site.database.read() as db:
        make.feed(user_called(db, "bob"), shared)

    bob = open_page(f"{site.url}/settings/apps", color_scheme="dark", **PHONE)
    faults += accessibility_faults(bob)
    fill_in(bob, "Sign in", username="bob", password="bob's secret")
    fill_in(bob, "Create app password", name="Phone")
    faults += accessibility_faults(bob)
    assert not scrolls_sideways(bob)
    assert faults == []

    alice.goto(f"{site.url}/stories/{ferry}")
    alice.goto(site.url)
    bob.goto(site.url)
    assert "Ferry returns" not in alice.inner_text("main") and "Only for Alice" in alice.inner_text("main")
    assert "Ferry returns" in bob.inner_text("main") and "Only for Alice" not in bob.content()
    assert bob.goto(f"{site.url}/stories/{ferry}").status == 404
    assert bob.goto(f"{site.url}/admin/users").status == 403

    fill_in(alice, "Sign out")
    alice.goto(site.url)
    assert alice.url == f"{site.url}/login"
