"""Our whole HTTP request, against reader's bare query for as many entries as our page has stories."""

import sys
from collections.abc import Iterator, Mapping
from statistics import median

from aggregator.store.reading.views import PAGE_SIZE
from comparison import stores
from comparison.bench import Bench
from comparison.programs import Aggregator
from comparison.results import Row, compared
from comparison.server import serving

_REQUESTS = 200
_LEAST = "least"
_LISTS = {"Unread page": "/", "Folder's page": "/folders/1"}
_FILTERS = {"Unread page": {}, "Folder's page": {"feed_tags": ["folder-0"]}}
_LARGEST_TOPIC = "SELECT topic_id FROM entries GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT 1"
_WORDS = {"common": "telescope", "rare": "quokka"}


def pages(bench: Bench) -> Iterator[Row]:
    ours, reader = stores.large(bench), stores.readers_large(bench)
    large, huge = _milliseconds(ours, _LISTS), _milliseconds(stores.huge(bench), _LISTS)
    yield Row("The least request, /healthz", f"{large[_LEAST]:.2f} ms")
    for name, filters in _FILTERS.items():
        query = reader.call("milliseconds", "get_entries", [], {"read": False, "limit": PAGE_SIZE, **filters})
        yield compared(f"{name}, 100,000 items", large[name], query, "reader's query", "ms", 1)
        yield compared(f"{name}, 1,000,000 items", huge[name], large[name], "100,000 items", "ms", 2)


def briefing(bench: Bench) -> Iterator[Row]:
    large, huge = _briefing_and_topic(stores.large(bench)), _briefing_and_topic(stores.huge(bench))
    for name in large:
        yield compared(f"{name}, 1,000,000 items", huge[name], large[name], "100,000 items", "ms", 1.5)


def _briefing_and_topic(ours: Aggregator) -> dict[str, float]:
    topic = ours.number(_LARGEST_TOPIC)
    with serving(ours) as server:
        if "<article" not in server.get("/briefing"):
            sys.exit("The briefing is empty. Is the store in the scratch folder days old?")
        server.wait_for_jobs()
        return {
            name: median(server.milliseconds(path) for _ in range(_REQUESTS // 10))
            for name, path in {"Briefing": "/briefing", "Topic's page": f"/topics/{topic}"}.items()
        }


def search(bench: Bench) -> Iterator[Row]:
    ours, reader = stores.large(bench), stores.readers_large(bench)
    found = _milliseconds(ours, {kind: f"/search?q={word}" for kind, word in _WORDS.items()})
    for kind, word in _WORDS.items():
        quickest = min(
            reader.call("milliseconds", "search_entries", [word], {"limit": PAGE_SIZE, "sort": order})
            for order in ("relevant", "recent")
        )
        yield compared(f"Search for a {kind} word, 100,000 items", found[kind], quickest, "reader", "ms", 1)


def _milliseconds(ours: Aggregator, paths: Mapping[str, str]) -> dict[str, float]:
    with serving(ours) as server:
        for path in paths.values():
            if server.get(path).count("<article") != PAGE_SIZE:
                sys.exit(f"{path} does not show {PAGE_SIZE} stories")
        server.wait_for_jobs()
        paths = {**paths, _LEAST: "/healthz"}
        return {
            name: median(server.milliseconds(path) for _ in range(_REQUESTS)) for name, path in paths.items()
        }
