import gzip
import socket
import threading
import tracemalloc
import zlib
from contextlib import suppress

import httpx
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from aggregator.errors import FetchError
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Limits, Request
from aggregator.fetch.redirects import Trail
from tests.support.http import cut_short, drip, endless, gzip_bomb, in_turn, redirect, reply, reset, stall

TEXT = b"".join(b"line %d\n" % number for number in range(100_000))
GZIP = {"Content-Encoding": "gzip"}
DEFLATE = {"Content-Encoding": "deflate"}


def fetch(url, **options):
    return Fetcher(Limits()).fetch(Request(url, allow_private=True, **options))


def test_a_reply_has_its_body_type_and_an_honest_request(server):
    got = fetch(server.add("/a", reply("hello", headers={"Content-Type": "Text/HTML; charset=utf-8"})))

    assert (got.status, got.body, got.media_type, got.moved_to) == (200, b"hello", "text/html", "")
    assert server.requests[0].headers["user-agent"].startswith("Aggregator/")


def test_validators_make_the_request_conditional(server):
    url = server.add("/a", reply("hello", etag='"1"'))

    got = fetch(url, etag='"1"', last_modified="Mon, 02 Mar 2026 10:00:00 GMT")

    assert (got.status, got.body) == (304, b"")
    assert server.requests[0].headers["if-modified-since"] == "Mon, 02 Mar 2026 10:00:00 GMT"


def test_a_body_makes_a_post_that_follows_no_redirect(server):
    url = server.add("/hook", redirect("/elsewhere", 307))

    got = fetch(url, body=TEXT, headers={"Content-Type": "application/json"})

    assert got.status == 307
    [seen] = server.requests
    assert (seen.method, seen.body, seen.headers["content-type"]) == ("POST", TEXT, "application/json")


@pytest.mark.parametrize(("status", "words"), [(404, "nothing at"), (403, "refuses"), (502, "fault")])
def test_a_failing_status_is_explained_and_its_body_not_read(server, status, words):
    got = fetch(server.add("/a", endless(status)))

    with pytest.raises(FetchError, match=f"{words}.*HTTP {status}"):
        got.require_success()


@pytest.mark.parametrize(
    "behaviour",
    [stall(), drip(), drip(b"HTTP/1.1 200 OK\r\nX-Long: ")],
    ids=["stall", "dripping body", "dripping header"],
)
def test_the_deadline_covers_the_whole_request(server, behaviour):
    with pytest.raises(FetchError, match=r"within 0\.2 seconds"):
        fetch(server.add("/a", behaviour), timeout=0.2)


def test_redirects_share_one_deadline(server):
    for number in range(8):
        onward = redirect(f"/{number + 1}")
        server.add(f"/{number}", lambda exchange, onward=onward: exchange.pause(0.05) and onward(exchange))

    with pytest.raises(FetchError, match="within"):
        fetch(server.url("/0"), timeout=0.2)


def test_the_deadline_covers_the_name_look_up():
    never = threading.Event()
    fetcher = Fetcher(Limits(timeout=0.1), resolver=lambda host: never.wait(30) and [])

    with pytest.raises(FetchError, match="within"):
        fetcher.fetch(Request("http://news.example.org/"))
    never.set()


@pytest.mark.parametrize(
    ("behaviour", "words"),
    [
        (endless(), r"limit of 32 MB\."),
        (lambda exchange: exchange.start(200, {"Content-Length": 10**10}), r"limit of 32 MB\."),
        (gzip_bomb(), "limit of 32 MB once decompressed"),
        (reply(zlib.compress(bytes(40_000_000)), headers=DEFLATE), "limit of 32 MB once decompressed"),
    ],
    ids=["endless", "stated", "gzip", "deflate"],
)
def test_an_oversized_reply_is_refused_without_being_held_in_memory(server, behaviour, words):
    url = server.add("/a", behaviour)
    tracemalloc.start()
    try:
        with pytest.raises(FetchError, match=words):
            fetch(url)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert peak < 8_000_000


def test_a_body_of_exactly_the_limit_is_taken(server):
    url = server.add("/a", reply(gzip.compress(TEXT), headers=GZIP))

    assert fetch(url, max_bytes=len(TEXT)).body == TEXT
    with pytest.raises(FetchError, match="larger"):
        fetch(url, max_bytes=len(TEXT) - 1)


@pytest.mark.parametrize(
    "behaviour",
    [
        pytest.param(reply(gzip.compress(TEXT), headers=GZIP), id="gzip"),
        pytest.param(reply(gzip.compress(TEXT)), id="unlabelled gzip"),
        pytest.param(reply(gzip.compress(TEXT[:99]) + gzip.compress(TEXT[99:]), headers=GZIP), id="joined"),
        pytest.param(reply(gzip.compress(TEXT) + b"\n<!-- cached -->", headers=GZIP), id="trailing junk"),
        pytest.param(reply(TEXT, headers=GZIP), id="plain labelled gzip"),
        pytest.param(reply(TEXT, headers={"Content-Encoding": "UTF-8"}), id="charset as coding"),
        pytest.param(reply(zlib.compress(TEXT), headers=DEFLATE), id="deflate"),
        pytest.param(reply(zlib.compress(TEXT, wbits=-15), headers=DEFLATE), id="bare deflate"),
    ],
)
def test_compression_is_undone_however_it_is_labelled(server, behaviour):
    assert fetch(server.add("/a", behaviour)).body == TEXT


@pytest.mark.parametrize(
    ("behaviour", "words"),
    [
        (cut_short(TEXT), "cut off"),
        (reply(gzip.compress(TEXT)[:-2000], headers=GZIP), "cut off"),
        (reply(gzip.compress(TEXT)[:-8] + bytes(8), headers=GZIP), "damaged"),
        (reply(b"....", headers={"Content-Encoding": "br"}), "not offered"),
        (reset(), "broke"),
        (reset(b"HTTP/1.1 200 OK\r\n\r\nsome"), "broke"),
        (lambda exchange: setattr(exchange, "close_connection", True), "without an answer"),
        (lambda exchange: exchange.wfile.write(b"220 mail ready\r\n\r\n"), "not valid HTTP"),
    ],
)
def test_a_broken_reply_is_an_error_in_plain_words(server, behaviour, words):
    with pytest.raises(FetchError, match=words):
        fetch(server.add("/a", behaviour))


def test_a_refused_connection_says_so():
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match="was refused"):
            fetch(f"http://127.0.0.1:{unlistening.getsockname()[1]}/")


@pytest.mark.parametrize(
    "url",
    [
        "",
        "news",
        "file:///feed.xml",
        "http://",
        "http://[::1",
        "http://a:99999/",
        "http://a/\0",
        "http://xn--/",
    ],
)
def test_a_bad_address_is_an_error_before_any_look_up(url):
    with pytest.raises(FetchError, match="The address"):
        Fetcher(Limits(), resolver=lambda host: []).fetch(Request(url))


@pytest.mark.parametrize(
    ("statuses", "moved_to"), [((301, 308), "/2"), ((301, 302), "/1"), ((302, 301), None), ((303, 307), None)]
)
def test_an_address_moves_only_as_far_as_its_redirects_are_permanent(server, statuses, moved_to):
    server.add("/0", redirect("1", statuses[0]))
    server.add("/1", endless(statuses[1], {"Location": server.url("/2#top")}))
    server.add("/2", "here")

    got = fetch(server.url("/0"))

    assert (got.body, got.url) == (b"here", server.url("/2"))
    assert got.moved_to == (server.url(moved_to) if moved_to else "")


def test_redirects_are_limited_and_loops_named(server):
    for number in range(11):
        server.add(f"/{number}", redirect(f"/{number + 1}"))
    server.add("/11", "here")

    assert fetch(server.url("/1")).body == b"here"
    with pytest.raises(FetchError, match="more than 10"):
        fetch(server.url("/0"))
    with pytest.raises(FetchError, match="loop"):
        fetch(server.add("/loop", redirect("/loop", 301)))
    with pytest.raises(FetchError, match="redirects to does not begin"):
        fetch(server.add("/file", redirect("file:///feed.xml")))


def test_the_caller_can_see_each_hop_and_stop_before_it(server):
    seen = []

    def stop_at_b(hop):
        seen.append(hop.url)
        if hop.url.endswith("/b"):
            raise FetchError("Not there.")

    with pytest.raises(FetchError, match="Not there"):
        fetch(server.add("/a", redirect("/b")), before_each_hop=stop_at_b)
    assert (seen, len(server.requests)) == ([server.url("/a"), server.url("/b")], 1)


def test_a_cookie_lasts_for_one_request_and_its_redirects(server):
    sets_cookie = reply(status=302, headers={"Location": "/a", "Set-Cookie": "seen=1"})
    request = Request(server.add("/a", in_turn(sets_cookie, reply("here"))), allow_private=True)
    fetcher = Fetcher(Limits())

    assert fetcher.fetch(request).body == b"here"
    fetcher.fetch(request)

    assert [seen.headers.get("cookie") for seen in server.requests] == [None, "seen=1", None]


@given(
    st.lists(st.sampled_from([*"/:@[]%#?\\. -09aé\0\n\ud800", "http://", "xn--", "::1", "a" * 70])).map(
        "".join
    )
)
@example("é")
@settings(max_examples=300)
def test_any_address_or_redirect_is_usable_or_a_fetch_error(text):
    def ask_twice():
        trail = Trail(Request("http://alice:x@news.example.org/"))
        headers = [
            (b"location", text.encode(errors="replace")),
            (b"set-cookie", text.encode(errors="replace")),
        ]
        if trail.follow(httpx.Response(301, headers=headers, request=trail.next_request())):
            trail.next_request()

    with suppress(FetchError):
        ask_twice()
    with pytest.raises(FetchError):  # nothing resolves and nothing is public, so nothing is connected to
        Fetcher(Limits(), lambda host: [], lambda address: False).fetch(Request(f"http://{text}"))
