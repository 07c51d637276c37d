import threading
import time
from concurrent.futures import ThreadPoolExecutor

from aggregator.errors import FetchError
from aggregator.fetch.client import Fetcher
from aggregator.fetch.downloads import Downloads
from aggregator.fetch.messages import Limits, Request
from tests.support.http import reset, stall


def as_public(**limits):
    return Fetcher(Limits(**limits), resolver=lambda host: ["127.0.0.1"], is_public=lambda address: True)


def fetch_all(fetcher, requests):
    with Downloads(fetcher) as downloads:
        for key, request in requests.items():
            downloads.add(key, request)
        return dict(downloads.take() for _ in requests)


class Crowd:
    """A behaviour that notes how many requests it holds at once."""

    def __init__(self):
        self.lock, self.now, self.most = threading.Lock(), 0, 0

    def __call__(self, exchange):
        with self.lock:
            self.now += 1
            self.most = max(self.most, self.now)
        exchange.pause(0.05)
        with self.lock:
            self.now -= 1
        exchange.send(200)


def test_every_request_gets_its_own_result(server):
    requests = {number: Request(server.add(f"/{number}", str(number))) for number in range(50)}
    requests |= {"reset": Request(server.add("/reset", reset())), "bad": Request("http://[")}

    results = fetch_all(as_public(host_gap=0), requests)

    assert isinstance(results.pop("reset"), FetchError)
    assert isinstance(results.pop("bad"), FetchError)
    assert {key: int(reply.body) for key, reply in results.items()} == {n: n for n in range(50)}


def test_a_host_gets_few_requests_at_once_from_all_threads_together(server):
    crowd, fetcher = Crowd(), as_public(per_host=2, host_gap=0)
    request = Request(server.add("/a", crowd))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(fetcher.fetch, [request] * 8))

    assert crowd.most == 2


def test_requests_to_a_public_host_are_spaced(server):
    request = Request(server.add("/a", "here"))
    began = time.monotonic()

    fetch_all(as_public(host_gap=0.1), dict.fromkeys(range(4), request))

    assert time.monotonic() - began >= 0.3


def test_private_hosts_and_waiting_people_are_not_paced(server):
    url = server.add("/a", "here")
    for fetcher, request in [
        (Fetcher(Limits(host_gap=3600)), Request(url, allow_private=True)),
        (as_public(host_gap=3600), Request(url, interactive=True)),
    ]:
        with Downloads(fetcher) as downloads:
            downloads.add(1, request)
            downloads.add(2, request)

            assert downloads.take(timeout=20) and downloads.take(timeout=20)


def test_a_stalled_host_holds_up_no_other(server):
    server.add("/stall", stall())
    server.add("/fine", "here")

    with Downloads(as_public(concurrency=4, per_host=2, host_gap=0)) as downloads:
        for number in range(20):
            downloads.add(number, Request(f"http://slow.example.org:{server.port}/stall"))
        downloads.add("fine", Request(f"http://news.example.org:{server.port}/fine"))

        assert downloads.take(timeout=20)[0] == "fine"


def test_nothing_more_is_fetched_while_results_wait(server):
    with Downloads(as_public(concurrency=2, host_gap=0)) as downloads:
        for number in range(50):
            downloads.add(number, Request(server.url("/a")))
        time.sleep(0.2)

        assert len(server.requests) <= 6
