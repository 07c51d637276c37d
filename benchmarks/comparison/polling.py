"""Polling, and the room that its result takes. The programs take turns, so that noise falls on all."""

from collections.abc import Iterator
from statistics import median

from comparison.bench import Bench
from comparison.results import Row, compared

_UNCHANGED_POLLS = 7


def first_poll(bench: Bench) -> Iterator[Row]:
    feeds, times = bench.feeds, []
    for _ in range(bench.repeats):
        ours = bench.polled_ours = bench.ours(feeds)
        reader = bench.polled_reader = bench.reader(feeds)
        grouped, indexed = ours.poll(feeds.items), reader.poll(feeds.items)
        ungrouped = bench.ours(feeds).poll(feeds.items, group=False)
        times.append((grouped, indexed, ungrouped, bench.newsboat(feeds).poll(feeds.items)))
    grouped, indexed, ungrouped, newsboat = map(median, zip(*times, strict=True))
    yield compared("First poll, searchable and grouped", grouped, indexed, "reader", "s", 0.5)
    yield compared("First poll, searchable and grouped", grouped, newsboat, "newsboat", "s", 2)
    yield compared("First poll, --no-group", ungrouped, newsboat, "newsboat", "s", 1)


def unchanged(bench: Bench) -> Iterator[Row]:
    ours, reader, items = bench.polled_ours, bench.polled_reader, bench.feeds.items
    times = [(ours.poll(items), reader.poll(items, index=False)) for _ in range(_UNCHANGED_POLLS)]
    yield compared("Poll with nothing changed", *map(median, zip(*times, strict=True)), "reader", "s", 0.7)


def size(bench: Bench) -> Iterator[Row]:
    ours, reader = bench.polled_ours, bench.polled_reader
    yield compared(
        "Database and index, 10,000 items", ours.megabytes(), reader.megabytes(), "reader", "MB", 1
    )
