"""How a first poll's time grows with the number of items."""

from collections.abc import Iterator

from comparison.bench import FEEDS, ITEMS, Bench
from comparison.curves import svg_curves, text_curves
from comparison.results import Row, compared, say

_SPANS = {"72 hours": 3, "30 days": 30}
_ITEMS_PER_FEED = (5, 15, ITEMS, 10 * ITEMS)


def growth(bench: Bench) -> Iterator[Row]:
    curves = {}
    for span, days in _SPANS.items():
        seconds = curves[span] = {FEEDS * items: _seconds(bench, items, days) for items in _ITEMS_PER_FEED}
        few, many = seconds[FEEDS * ITEMS], seconds[10 * FEEDS * ITEMS]
        yield compared(f"First poll of 100,000 items, {span}", many, few, "10,000 items", "s", 12)
    print(text_curves(curves))
    (bench.scratch / "growth.svg").write_text(svg_curves(curves))
    say(f"The curves are also in {bench.scratch / 'growth.svg'}")


def _seconds(bench: Bench, items: int, days: int) -> float:
    with bench.feed_server(items, days) as feeds:
        return bench.ours(feeds).poll(feeds.items)
