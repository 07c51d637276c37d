"""How a first poll's time and memory grow with the number of items."""

import os
import subprocess
from collections.abc import Iterator

from comparison.bench import FEEDS, ITEMS, Bench
from comparison.curves import svg_curves, text_curves
from comparison.programs import ENVIRONMENT
from comparison.results import Row, compared, say

_SPANS = {"72 hours": 3, "30 days": 30}
_ITEMS_PER_FEED = (5, 15, ITEMS, 10 * ITEMS)


def growth(bench: Bench) -> Iterator[Row]:
    curves = {}
    for span, days in _SPANS.items():
        seconds = curves[span] = {FEEDS * items: _seconds(bench, items, days) for items in _ITEMS_PER_FEED}
        few, many = seconds[FEEDS * ITEMS], seconds[10 * FEEDS * ITEMS]
        yield compared(f"First poll of 100,000 items, {span}", many, few, "10,000 items", "s", 10.5)
    print(text_curves(curves))
    (bench.scratch / "growth.svg").write_text(svg_curves(curves))
    say(f"The curves are also in {bench.scratch / 'growth.svg'}")


def large_window(bench: Bench) -> Iterator[Row]:
    with bench.feed_server(10 * ITEMS) as feeds:
        ours = bench.ours(feeds)
        ours.poll(feeds.items, group=False)
        with subprocess.Popen(ours.line("poll"), env=ENVIRONMENT, stderr=subprocess.DEVNULL) as grouping:
            peak = os.wait4(grouping.pid, 0)[2].ru_maxrss * 1024 / 1e6
    ours.expect_grouped(feeds.items)
    yield compared("Grouping 100,000 items of one window, largest process", peak, 500, "limit", "MB", 1)


def _seconds(bench: Bench, items: int, days: int) -> float:
    with bench.feed_server(items, days) as feeds:
        return bench.ours(feeds).poll(feeds.items)
