import re
from html import unescape

import pytest
from joserfc.jwk import ECKey, OctKey

from aggregator.config import load_settings
from aggregator.errors import InputError
from aggregator.settings import OidcSettings
from aggregator.store.accounts.users import list_users
from tests.support.browser import accessibility_faults
from tests.support.http import reply
from tests.support.openid_provider import CLIENT_ID, CLIENT_SECRET, Provider
from tests.support.web import PASSWORD, sign_in_token


@pytest.fixture
def provider(site):
    with Provider() as provider:
        site.sign_in(site.user)
        set_up(site, provider)
        yield provider


def set_up(site, provider, **changes):
    oidc = {"issuer": provider.base, "client_id": CLIENT_ID, "client_secret": CLIENT_SECRET, "name": "Gate"}
    settings = site.app.state.settings
    server = settings.server.model_copy(update={"public_url": site.url})
    changed = {"oidc": OidcSettings(**oidc | {"create_users": True} | changes), "server": server}
    site.app.state.settings = settings.model_copy(update=changed)


def way_back(client, at_provider):
    return unescape(re.search(r'href="(.+?)"', client.get(at_provider).text)[1])


def leave(client, query=""):
    return way_back(client, client.get(f"/login/oidc{query}").headers["location"])


def signed_in_as(client):
    found = re.search(r"signed in as <strong><bdi>(.+?)<", client.get("/settings/account").text)
    return found and found[1]


def shown(client, address):
    return unescape(client.get(address, follow_redirects=True).text)


def test_connecting_and_signing_in_in_a_browser(site, provider, open_page):
    page = open_page(f"{site.url}/settings/account")
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    assert accessibility_faults(page) == []
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Your password here").fill(PASSWORD)
    page.get_by_role("button", name="Connect").click()
    page.get_by_text("Allow").click()
    page.get_by_text("You can now sign in with Gate.").wait_for()

    page.context.clear_cookies()
    page.goto(f"{site.url}/settings/account")
    page.get_by_text("Sign in with Gate").click()
    page.get_by_text("Allow").click()

    page.get_by_text("You are signed in as admin").wait_for()


def test_a_newcomer_gets_a_plain_account_that_follows_their_subject_and_not_their_name(site, provider):
    client = site.stranger()
    first_tab, second_tab = leave(client, "?next=/starred?a=b:c"), leave(client, "?next=//example.org")

    assert client.get(first_tab).headers["location"] == "/starred?a=b:c"
    provider.person["preferred_username"] = "admin"
    assert client.get(second_tab).headers["location"] == "/"
    assert signed_in_as(client) == "jo"
    assert "Turn on accounts" not in client.get("/settings/account").text
    with site.database.read() as db:
        assert [(user.name, user.is_admin) for user in list_users(db)] == [("admin", True), ("jo", False)]
    client.csrf_token = re.search(r'"csrf_token" value="(\w+)"', client.get("/settings/account").text)[1]
    assert "Set a password first" in client.submit("/settings/account/oidc/disconnect", follow=True).text


def test_nobody_gets_in_by_a_name_or_uninvited_or_with_another_browsers_code(site, provider):
    client = site.stranger()
    assert "another browser" in shown(client, leave(site.stranger()))
    provider.person["preferred_username"] = "Admin"
    assert "No user here is connected to Admin" in shown(client, leave(client))
    provider.person["preferred_username"] = "jo"
    set_up(site, provider, create_users=False)
    assert "No user here is connected to jo" in shown(client, leave(client))
    assert signed_in_as(client) is None


def test_connecting_takes_the_password_and_a_free_identity_and_can_be_undone(site, provider, make):
    def connect(client):
        leaving = client.submit("/settings/account/oidc", current=PASSWORD)
        return shown(client, way_back(client, leaving.headers["refresh"].partition("url=")[2]))

    set_up(site, provider, create_users=False)
    owner, other, visitor = site.client(site.user), site.client(make.user()), site.stranger()

    assert "not your current" in owner.submit("/settings/account/oidc", current="wrong", follow=True).text
    assert "You can now sign in" in connect(owner)
    assert "already connected to another user" in connect(other)
    owner.submit("/settings/account/oidc/disconnect")
    assert "No user here is connected" in shown(visitor, leave(visitor))


def test_each_fault_of_the_provider_is_named_and_lets_nobody_in(site, provider):
    client = site.stranger()
    for changes, cause in [
        ({"claims": {"nonce": "replayed"}}, "nonce"),
        ({"claims": {"aud": "another client"}}, "aud"),
        ({"claims": {"iss": "https://example.org"}}, "'iss'"),
        ({"claims": {"exp": 1}}, "expired"),
        ({"claims": {"sub": "18"}}, "another user"),
        ({"signing_key": ECKey.generate_key()}, "bad_signature"),
        ({"signing_key": OctKey.import_key(CLIENT_SECRET * 2), "algorithm": "HS256"}, "token is not valid"),
        ({"secret": "changed"}, "refused oidc.client_id and oidc.client_secret"),
        ({"grants": {}}, "refused the code"),
        ({"described": {"issuer": "https://example.org"}}, "calls itself https://example.org"),
        ({"described": {"jwks_uri": None}}, "no usable jwks_uri"),
        ({"routes": provider.routes | {"/keys": reply('{"keys": 7}')}}, "makes no sense"),
        ({"routes": provider.routes | {"/token": reply("<html>")}}, "is not the JSON"),
        ({"routes": provider.routes | {"/token": reply(status=502)}}, "HTTP 502"),
    ]:
        back, usual = leave(client), {name: vars(provider)[name] for name in changes}
        vars(provider).update(changes)
        page = shown(client, back)
        vars(provider).update(usual)

        assert cause in re.search(r"Signing in with Gate failed\.[^<]+", page)[0]
        assert CLIENT_SECRET not in page
    assert "access_denied" in shown(client, leave(client).replace("code=", "error=access_denied&x="))
    assert signed_in_as(client) is None


@pytest.mark.parametrize("secret", [CLIENT_SECRET, ""])
def test_a_secret_in_the_form_or_none_at_all(site, provider, secret):
    provider.secret = secret
    provider.described = {"token_endpoint_auth_methods_supported": ["client_secret_post", "none"]}
    set_up(site, provider, client_secret=secret)
    client = site.stranger()

    client.get(leave(client))

    assert signed_in_as(client) == "jo"


def test_passwords_still_work_while_the_provider_is_down(site, provider):
    with Provider() as closed:
        set_up(site, closed)
    client = site.stranger()

    assert "was refused" in shown(client, "/login/oidc")
    client.submit("/login", csrf_token=sign_in_token(client), username="admin", password=PASSWORD)
    assert signed_in_as(client) == "admin"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"OIDC_ISSUER": "http://id.example.org"}, "https://"),
        ({"OIDC_ISSUER": "https://id.example.org"}, "client_id"),
        ({"OIDC_ISSUER": "https://id.example.org", "OIDC_CLIENT_ID": "x"}, "server.public_url"),
    ],
)
def test_settings_that_cannot_work_are_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        load_settings(None, None, {f"AGGREGATOR_{name}": value for name, value in given.items()})
