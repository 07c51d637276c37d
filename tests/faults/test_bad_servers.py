import random
import resource

from tests.support.http import cut_short, drip, endless, gzip_bomb, redirect, reply, reset, rss, stall
from tests.support.newsroom import assert_complete

MEMORY_CAP = 500_000_000


def follow_all(make, user, newsroom, faults, seed):
    """Spreads the faults over the healthy feeds' hosts. Returns the words expected in each one's error."""
    expected = {}
    for number, (behaviour, words) in enumerate(random.Random(seed).sample(faults, len(faults))):
        url = newsroom.add(number, f"/bad/{number}", behaviour)
        make.feed(user, url, allow_private=True)
        expected[url] = words
    return expected


def assert_errors(cli, expected):
    errors = {feed["url"]: feed["error"] for feed in cli.rows("feeds", "list") if feed["error"]}
    assert errors.keys() == expected.keys()
    assert {url: error for url, error in errors.items() if expected[url] not in error} == {}


def test_misbehaving_servers_cost_only_their_own_feeds(
    cli, settings, make, user, newsroom, seed, monkeypatch
):
    monkeypatch.setenv("AGGREGATOR_FETCH__TIMEOUT_SECONDS", "3")
    faults = [
        (drip(), "within 3 seconds"),
        (drip(b"HTTP/1.1 200 OK\r\nX-Long: "), "within 3 seconds"),
        (stall(), "within 3 seconds"),
        (reset(), "broke"),
        (reset(b"HTTP/1.1 200 OK\r\n\r\n" + rss("Half")[:-30]), "broke"),
        (cut_short(rss("One", "Two", "Three")), "cut off"),
        (lambda exchange: redirect(exchange.path)(exchange), "loop"),
        (
            lambda exchange: redirect(exchange.path.partition("?")[0] + f"?{len(exchange.path) * 'x'}")(
                exchange
            ),
            "more than 10",
        ),
        (lambda exchange: exchange.start(200, {"Content-Length": 10**10}), "larger"),
        (reply(status=500), "HTTP 500"),
        (reply(random.Random(seed).randbytes(5000)), "feed"),
    ]
    expected = follow_all(make, user, newsroom, faults, seed)

    done = cli("poll", "--all")

    assert f"{len(faults)} failed" in done.stderr
    assert_errors(cli, expected)
    assert_complete(settings, newsroom)


def test_limits_hold_under_a_memory_cap(cli, settings, make, user, newsroom, seed):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    item = "<item><title>{}</title></item>"
    channel = '<rss version="2.0"><channel>{}</channel></rss>'
    faults = [
        *[(endless(), "larger than the limit")] * 8,
        *[(gzip_bomb(), "once decompressed")] * 8,
        (
            reply(f'<!DOCTYPE rss [<!ENTITY e0 "ha">{entities}]>' + channel.format(item.format("&e9;"))),
            "entit",
        ),
        (reply(channel.format("<b>" * 100_000 + "</b>" * 100_000)), "deep"),
        (reply(channel.format("".join(map(item.format, range(50_000))))), "items"),
    ]
    expected = follow_all(make, user, newsroom, faults, seed)

    cli("poll", "--no-group", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP,) * 2))

    assert_errors(cli, expected)
    assert sorted(item["url"] for item in cli.rows("items")) == sorted(newsroom.published)
