import logging
import shutil
import socket
import ssl
import subprocess
import threading
import traceback
from base64 import b64encode

import pytest

from aggregator.errors import FetchError, InputError
from aggregator.fetch.access import check_access
from aggregator.fetch.client import Fetcher
from aggregator.fetch.messages import Access, Limits, Request, is_same_server
from tests.support.http import Server, redirect, reset

ACCESS = Access("alice", "s3cret", {"X-Token": "s3cret"})
BASIC = "Basic " + b64encode(b"alice:s3cret").decode()
NAMES = {"news.example.org": ["127.0.0.2"], "inside.example.org": ["127.0.0.1"]}


def fetch(url, allow_private=True, **options):
    fetcher = Fetcher(Limits(host_gap=0), lambda host: NAMES.get(host, []), lambda ip: ip == "127.0.0.2")
    return fetcher.fetch(Request(url, allow_private, **options))


def secrets(seen):
    return seen.headers.get("authorization"), seen.headers.get("x-token")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test"
    )
    names = ["-addext", "subjectAltName=DNS:inside.example.org"]
    subprocess.run([*command.split(), *names, "-keyout", path, "-out", path], check=True, capture_output=True)
    return path


@pytest.fixture
def secure(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with Server(tls=context) as running:
        yield running


def test_secrets_follow_redirects_on_their_own_server_only(server, other):
    server.add("/a", redirect("/b", 301))
    server.add("/b", redirect(other.url("/c"), 301))
    other.add("/c", redirect(server.add("/d", "here"), 301))

    got = fetch(server.url("/a"), access=ACCESS)

    assert [secrets(seen) for seen in server.requests] == [(BASIC, "s3cret"), (BASIC, "s3cret"), (None, None)]
    assert secrets(other.requests[0]) == (None, None)
    assert got.moved_to == server.url("/b")


@pytest.mark.parametrize(
    ("origin", "target", "same"),
    [
        ("http://example.org/a", "https://example.org/b", True),
        ("https://example.org/", "https://EXAMPLE.org:443/", True),
        ("https://example.org/", "http://example.org/", False),
        ("https://example.org/", "https://www.example.org/", False),
        ("https://example.org/", "https://example.org:8443/", False),
    ],
)
def test_secrets_may_step_up_to_https_but_not_down(origin, target, same):
    assert is_same_server(origin, target) == same


def test_a_password_in_the_address_is_sent_and_kept_only_in_the_moved_address(server):
    server.add("/a", redirect(server.add("/b", "here"), 301))

    got = fetch(f"http://alice:s3cret@127.0.0.1:{server.port}/a")

    assert [secrets(seen)[0] for seen in server.requests] == [BASIC, BASIC]
    assert (got.url, got.moved_to) == (server.url("/b"), f"http://alice:s3cret@127.0.0.1:{server.port}/b")


@pytest.mark.parametrize(
    "access",
    [
        ACCESS,
        Access(headers={"X-Token": "s3cret\r\nX-Other: 1"}),
        Access(headers={"X-Token: s3cret": ""}),
        Access(proxy="gopher://alice:s3cret@127.0.0.1"),
    ],
)
def test_no_secret_reaches_an_error_or_a_log(server, caplog, access):
    caplog.set_level(logging.INFO)
    url = server.add("/a?key=s3cret", reset())

    with pytest.raises(FetchError) as caught:
        fetch(url, access=access)

    shown = (
        "".join(traceback.format_exception(caught.value)) + caplog.text + repr(Request(url, access=access))
    )
    assert "s3cret" not in shown


def test_headers_that_frame_the_request_cannot_be_set():
    with pytest.raises(InputError, match="Host header"):
        check_access(Access(headers={"Host": "inside.example.org"}))


def test_a_feed_may_replace_the_user_agent(server):
    fetch(server.url("/"), access=Access(headers={"User-Agent": "Lecteur é"}))

    assert server.requests[0].headers["user-agent"].encode("latin-1").decode() == "Lecteur é"


def test_a_feed_goes_through_its_own_proxy(server):
    server.add("http://news.example.org/feed", "proxied")
    access = Access(proxy=f"http://alice:s3cret@127.0.0.1:{server.port}")

    got = fetch("http://news.example.org/feed", access=access)

    assert (got.body, got.private) == (b"proxied", False)
    assert server.requests[0].headers["proxy-authorization"] == BASIC
    with pytest.raises(FetchError, match="private network"):
        fetch("http://news.example.org/feed", allow_private=False, access=access)


def test_a_refused_tunnel_names_the_proxy(server):
    with pytest.raises(FetchError, match="The proxy refused"):
        fetch("https://news.example.org/feed", access=Access(proxy=server.base))


def test_a_socks_proxy_is_given_the_name():
    asked = []

    def serve():
        with listener.accept()[0] as client:
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6), b"HTTP/1.1 200 OK\r\n\r\nproxied"):
                asked.append(client.recv(4096))
                client.sendall(answer)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        got = fetch(
            "http://news.onion/", access=Access(proxy=f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        )

    assert got.body == b"proxied"
    assert b"news.onion" in asked[1]


def test_the_environments_proxy_is_used_but_opens_no_way_to_private_addresses(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.base)
    server.add("http://news.example.org/feed", "proxied")

    assert fetch("http://news.example.org/feed", allow_private=False).body == b"proxied"
    for host in ("inside.example.org", "printer", "wiki.internal"):
        with pytest.raises(FetchError, match="private network"):
            fetch(f"http://{host}/", allow_private=False)
    assert len(server.requests) == 1


def test_the_configured_proxy_comes_before_the_environments(server, other, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", other.base)
    server.add("http://news.example.org/feed", "proxied")
    fetcher = Fetcher(Limits(), resolver=lambda host: [], proxy=server.base)

    assert fetcher.fetch(Request("http://news.example.org/feed")).body == b"proxied"


def test_loopback_and_no_proxy_hosts_are_asked_directly(server, other, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", server.base)
    monkeypatch.setenv("NO_PROXY", ".example.org")

    assert fetch(other.add("/a", "direct")).body == b"direct"
    assert fetch(f"http://inside.example.org:{other.port}/a").body == b"direct"
    assert server.requests == []


def test_certificates_are_checked_against_the_name(secure, certificate, monkeypatch):
    secure.add("/a", "here")
    named = f"https://inside.example.org:{secure.port}/a"

    with pytest.raises(FetchError, match=r"certificate of inside\.example\.org cannot be trusted: self"):
        fetch(named)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert fetch(named).body == b"here"
    with pytest.raises(FetchError, match="mismatch"):
        fetch(secure.url("/a"))


def test_an_address_never_moves_from_https_to_http(secure, server, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    secure.add("/a", redirect(server.add("/b", "here"), 301))

    got = fetch(f"https://inside.example.org:{secure.port}/a")

    assert (got.body, got.moved_to) == (b"here", "")


def test_the_deadline_covers_the_tls_handshake():
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(FetchError, match="within"):
        fetch(f"https://127.0.0.1:{silent.getsockname()[1]}/", timeout=0.3)
