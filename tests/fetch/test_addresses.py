import pytest

from aggregator.errors import FetchError
from aggregator.fetch.addresses import is_public
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits, Request
from tests.support.http import Server, redirect

PUBLIC = "127.0.0.2"  # stands in for the internet
NAMES = {"news.example.org": [PUBLIC], "inside.example.org": ["127.0.0.1"]}


@pytest.fixture
def outside():
    with Server(PUBLIC) as running:
        yield running


def fetcher(resolver=lambda host: NAMES.get(host, [])):
    return Fetcher(Limits(host_gap=0), resolver, is_public=lambda address: address == PUBLIC)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd00::1", "fec0::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::"),
    ],
)
def test_private_addresses_are_known_in_every_spelling(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["11.0.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"])
def test_public_addresses_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_refused_unless_allowed(server, host):
    with pytest.raises(FetchError, match="private network"):
        Fetcher(Limits()).fetch(Request(f"http://{host}:{server.port}/"))

    assert server.requests == []


def test_an_allowed_private_feed_may_redirect_within_private_addresses(server, other):
    url = server.add("/a", redirect(other.add("/b", "here")))

    got = fetcher().fetch(Request(url, allow_private=True))

    assert (got.body, got.private) == (b"here", True)


@pytest.mark.parametrize("host", ["127.0.0.1", "inside.example.org"])
def test_a_public_server_cannot_redirect_to_a_private_one_even_for_an_allowed_feed(server, outside, host):
    url = outside.add("/a", redirect(f"http://{host}:{server.port}/"))

    with pytest.raises(FetchError, match="private network"):
        fetcher().fetch(Request(url, allow_private=True))

    assert server.requests == []


def test_a_reply_reached_through_a_public_server_is_not_private(server, outside):
    url = server.add("/a", redirect(outside.add("/b", "here")))

    assert not fetcher().fetch(Request(url, allow_private=True)).private


def test_the_address_that_was_checked_is_the_one_connected_to(outside):
    answers = iter([[PUBLIC], ["127.0.0.1"]])
    outside.add("/a", redirect("/b"))

    with pytest.raises(FetchError, match="private network"):
        fetcher(lambda host: next(answers)).fetch(Request(f"http://news.example.org:{outside.port}/a"))

    assert [seen.headers["host"] for seen in outside.requests] == [f"news.example.org:{outside.port}"]


def test_only_the_public_addresses_of_a_name_are_tried(server):
    with pytest.raises(FetchError, match="was refused"):
        fetcher(lambda host: ["127.0.0.1", PUBLIC]).fetch(Request(f"http://news.example.org:{server.port}/"))

    assert server.requests == []


def test_the_next_address_is_tried_when_one_fails(server):
    server.add("/a", "here")
    request = Request(f"http://news.example.org:{server.port}/a", allow_private=True)

    assert fetcher(lambda host: [PUBLIC, "127.0.0.1"]).fetch(request).body == b"here"


def test_an_unknown_name_says_so():
    with pytest.raises(FetchError, match=r"No server named nowhere\.example\.org"):
        fetcher().fetch(Request("http://nowhere.example.org/"))
