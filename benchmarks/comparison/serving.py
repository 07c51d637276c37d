"""The server while it works: how long its pages take, and how much memory it holds."""

import json
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from comparison.bench import ITEMS, Bench
from comparison.programs import Aggregator, run
from comparison.results import Row, compared
from comparison.server import Server, serving

_PATHS = ("/", "/folders/1", "/feeds/7", "/all")
_SECONDS_BETWEEN_PAGES = 0.02
_PAGES_BETWEEN_CHECKS = 20
_CYCLES = 200
_NEWS_EVERY = 10  # cycles


def refresh(bench: Bench) -> Iterator[Row]:
    """Every feed has 50 items that are stored and 50 that are new."""
    with bench.feed_server() as feeds:
        ours = bench.ours(feeds)
        ours.poll(feeds.items)
    with bench.feed_server(2 * ITEMS, days=6) as feeds, serving(ours) as server:
        server.wait_for_jobs()
        _browse(server, _PAGES_BETWEEN_CHECKS)
        idle, busy = _browse(server, 300), []
        server.post("/feeds/refresh")
        while not ours.number("SELECT max(id) FROM entries") > feeds.items // 2:
            time.sleep(0.05)
        while not _is_grouped(ours, feeds.items):
            busy += _browse(server, _PAGES_BETWEEN_CHECKS)
    slowest = (quantiles(times, n=20)[-1] for times in (busy, idle))
    yield compared("Pages during a refresh, 95th percentile", *slowest, "idle", "ms", 3)


def memory(bench: Bench) -> Iterator[Row]:
    """From 200 feeds that were never polled, until all is grouped and a reader has looked around."""
    ours, peak = bench.ours(bench.feeds), 0.0
    with serving(ours) as server:
        while not _is_grouped(ours, bench.feeds.items):
            peak = max(peak, server.megabytes())
            time.sleep(0.05)
        for path in (
            *_PATHS,
            "/briefing",
            "/topics/1",
            "/stories/1?entry=1",
            "/search?q=telescope",
            "/feeds",
        ):
            server.get(path)
        server.post("/feeds/1/refresh")
        server.wait_for_jobs()
        reading = server.megabytes()
        server.wait_for_rest()
        yield compared("Memory at rest, all processes", server.megabytes(), 110, "limit", "MB", 1)
    yield compared("Memory while someone reads, all processes", reading, 400, "limit", "MB", 1)
    yield compared("Memory at peak, all processes", peak, 400, "limit", "MB", 1)


def cycles(bench: Bench) -> Iterator[Row]:
    with bench.feed_server() as feeds:
        ours = bench.ours(feeds)
        ours.poll(feeds.items, group=False)
        script = Path(__file__).with_name("poll_cycles.py")
        line = [sys.executable, "-P", script, ours.folder, feeds.advance_url, _CYCLES, _NEWS_EVERY]
        sizes = json.loads(run(line))
    ours.expect(feeds.items + _CYCLES // _NEWS_EVERY * len(feeds.urls) // 10, "SELECT count(*) FROM items")
    late, early = median(sizes[-20:]), median(sizes[20:40])
    yield compared(f"Memory after {_CYCLES} polls in one process", late, early, "after 30", "MB", 1.05)


def _browse(server: Server, pages: int) -> list[float]:
    times = []
    for path in islice(cycle(_PATHS), pages):
        times.append(server.milliseconds(path))
        time.sleep(_SECONDS_BETWEEN_PAGES)
    return times


def _is_grouped(ours: Aggregator, items: int) -> bool:
    arrived = ours.number("SELECT max(id) FROM entries") == items
    return arrived and not ours.number(
        "SELECT EXISTS (SELECT * FROM entries WHERE NOT (linked AND topic_judged))"
    )
