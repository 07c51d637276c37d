import pytest

from aggregator.errors import FetchError, InputError
from aggregator.settings import FetchSettings, Settings
from aggregator.webhooks.destinations.apprise_calls import notify, service_at
from tests.support.http import Server, redirect
from tests.support.services import SECRET, ntfy_url, service

pytest.importorskip("apprise")


@pytest.fixture
def ntfy():
    with service("ntfy") as server:
        yield server


def why_not(url, *, allow_private=True, proxy=""):
    with pytest.raises(FetchError) as raised:
        notify(Settings(fetch=FetchSettings(proxy=proxy)), url, "Quay", "Open", allow_private=allow_private)
    assert SECRET not in str(raised.value)
    return str(raised.value)


def test_private_address_is_refused_by_what_its_name_means(ntfy):
    assert "private network" in why_not(ntfy_url(ntfy).replace("127.0.0.1", "localhost"), allow_private=False)
    assert ntfy.requests == []


def test_proxy_is_no_way_round_the_policy(ntfy):
    with Server() as proxy:
        assert "uses a proxy" in why_not(ntfy_url(ntfy), allow_private=False, proxy=proxy.base)
    assert proxy.requests == ntfy.requests == []


def test_redirect_is_not_followed(ntfy):
    ntfy.add("/", redirect("/elsewhere", 307))

    assert "redirect" in why_not(ntfy_url(ntfy))
    assert ntfy.seen("/elsewhere") == []


def test_wrong_token_is_named_and_not_logged(ntfy, capfd):
    assert "refused the token" in why_not(ntfy_url(ntfy, f"{SECRET}x"))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("syslog://", "not offered here. These are"),
        (f"discord://{'1' * 24}/{'t' * 64}?format=text;TEMPLATE=mine.json", "“template” is not offered"),
    ],
)
def test_what_cannot_be_guarded_is_not_offered(url, cause):
    with pytest.raises(InputError, match=cause):
        service_at(url)
