"""The words of a window's items, counted and held in as few bytes as will do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aggregator.grouping.scoring.bags import (
    Bags,
    Bools,
    Floats,
    Ints,
    cells_of,
    records,
    run_lengths,
    sorted_with_order,
    spans,
)
from aggregator.grouping.text import profiles as p
from aggregator.grouping.text.terms import RECORD

_SMALL_FEED = 6  # items in the window
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ROWS_AT_ONCE = 2500
_MOST_USES = np.iinfo(np.uint16).max


class Usage(NamedTuple):
    """How the items use their words. Each array has a value for each entry of their bags."""

    place: Ints  # among its profile's terms
    seen: Ints
    position: Ints
    concepts: Ints  # in its neighbourhood
    in_stock_passage: Bools
    in_source: Ints  # the feed's items that have it
    in_sites_urls: Ints  # the site's URLs that have it, if the item's own does


class Vocabulary(NamedTuple):
    """Each array has a value for each column of the bags."""

    frequency: Floats  # in the language at large
    capitalised: Ints  # in so many items
    lower_case: Ints


def read_words(profiles: Sequence[p.Profile], sources: Ints, sites: Ints) -> tuple[Bags, Usage, Vocabulary]:
    """Reads a few feeds at a time, since that takes many times the memory of its result."""
    lengths = np.array([len(profile.seen) for profile in profiles])
    starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
    usage = Usage._make(np.zeros(starts[-1], kind) for kind in ("u1", "u1", "u1", "u1", "?", "u2", "u2"))
    columns = np.empty(starts[-1], np.int32)
    keys: list[Ints] = []
    tallies = []
    for rows in _whole_feeds(sources):
        bags, own, tally = _read_feeds([profiles[row] for row in rows.tolist()], sources[rows])
        entries = spans(starts[rows], lengths[rows])
        for whole, part in zip(usage, own, strict=False):
            whole[entries] = part
        columns[entries] = bags.columns + sum(map(len, keys))
        keys.append(bags.keys)
        tallies.append(tally)

    distinct, column_of = np.unique(np.concatenate(keys), return_inverse=True)
    counts, frequency, capitalised, lower_case = (
        np.bincount(column_of, tally).astype(int) for tally in np.hstack(tallies)
    )
    bags = Bags(len(profiles), distinct, counts, column_of.astype(np.int32)[columns], starts)
    _count_in_urls(bags, usage, sites)
    return bags, usage, Vocabulary(frequency / counts, capitalised, lower_case)


def _whole_feeds(sources: Ints) -> Iterator[Ints]:
    sizes = np.bincount(sources)
    turns = ((np.cumsum(sizes) - sizes) // _ROWS_AT_ONCE)[sources]
    return (np.flatnonzero(turns == turn) for turn in np.unique(turns))


def _read_feeds(profiles: list[p.Profile], sources: Ints) -> tuple[Bags, list[Ints | Bools], Floats]:
    """Their bags, the part of their `Usage` that no other feed affects, and totals by column."""
    rows, found = records([profile.words for profile in profiles], RECORD)
    seen = np.frombuffer(b"".join([profile.seen for profile in profiles]), np.uint8)
    positions = np.frombuffer(b"".join([profile.positions for profile in profiles]), np.uint8)
    in_stock_passage = _in_stock_passage(rows, found["key"], seen, sources)
    bags, kept = Bags.of(len(profiles), rows, found["key"])
    usage = [
        kept - bags.starts[rows],
        *(each[kept] for each in (seen, positions, found["concepts"], in_stock_passage)),
        np.minimum(bags.in_group(sources), _MOST_USES),
    ]
    summed = found["frequency"], seen & p.CAPITALISED > 0, seen & p.LOWER_CASE > 0
    return bags, usage, np.array([bags.counts, *(np.bincount(bags.columns, each[kept]) for each in summed)])


def _in_stock_passage(rows: Ints, keys: Ints, seen: Ints, sources: Ints) -> Bools:
    """Terms in a run of three that a feed puts under several titles: a footer, a credit, an appeal.

    This shows in a feed of two or three items, where no single word is common enough to tell.
    """
    least = np.where(np.bincount(sources) <= _SMALL_FEED, 2, 3)
    below_title = seen & (p.IN_TITLE | p.IN_TEXT) == p.IN_TEXT
    starts = np.flatnonzero(below_title[:-2] & below_title[2:] & (rows[:-2] == rows[2:]))
    sources = sources[rows[starts]]
    runs = sources.astype(np.uint64)
    for offset in range(3):
        runs = runs * _MIXER + keys[starts + offset]
    hashes, order = sorted_with_order(runs * _MIXER >> np.uint64(32))
    counts = run_lengths(hashes, sources[order])
    is_stock = np.repeat(counts, counts) >= least[sources[order]]
    in_passage = np.zeros(len(keys), bool)
    in_passage[starts[order[is_stock], None] + np.arange(3)] = True
    return in_passage


def _count_in_urls(bags: Bags, usage: Usage, sites: Ints) -> None:
    entries = np.flatnonzero(usage.seen & p.IN_URL)
    of_entries = np.repeat(sites, np.diff(np.searchsorted(entries, bags.starts)))
    cells = cells_of(of_entries, bags.columns[entries])
    _, kinds, counts = np.unique(cells, return_inverse=True, return_counts=True)
    usage.in_sites_urls[entries] = np.minimum(counts, _MOST_USES)[kinds]
