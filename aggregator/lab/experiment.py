"""How well each similarity tells pairs of one story from other pairs."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from aggregator.comsemrel import Hyperlink, Item, compare_items, level_similarity
from aggregator.links import measures
from aggregator.links.graph import LinkGraph

MAX_DEPTH = 3
MAX_LINKS = 20  # at each level
MAX_TEXT = 2000

Ends = tuple[int, int]
Web = Mapping[str, Sequence[Hyperlink]]  # each page's related links


class Labelled(NamedTuple):
    title: str
    description: str
    url: str
    published: datetime
    story: str
    subject: str


@dataclass(frozen=True, slots=True)
class Result:
    measure: str
    same: float  # the mean over pairs of one story
    other: float
    auc: float
    auc_in_subject: float | None  # against pairs of one subject and two stories
    curve: list[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Trial:
    among: str
    same_pairs: int
    other_pairs: int
    subject_pairs: int
    results: list[Result]  # empty unless there are pairs of both kinds


def roc(same: Sequence[float], other: Sequence[float]) -> tuple[list[tuple[float, float]], float]:
    """The curve of true against false positive rates, and the area under it. A tie counts half."""
    thresholds = np.unique(np.concatenate([same, other, [np.inf]]))[::-1]
    true, false = (1 - np.searchsorted(np.sort(each), thresholds) / len(each) for each in (same, other))
    return list(zip(false.tolist(), true.tolist(), strict=True)), float(np.trapezoid(true, false))


def run_experiment(
    labelled: Sequence[Labelled], web: Web, epsilon: int, most_pairs: int, window: timedelta
) -> Iterator[Trial]:
    """One trial on all items. With a `web`, one more on the items that each kind of link measure can read."""
    items = [
        Item(each.title[:MAX_TEXT], each.description[:MAX_TEXT], each.url, _levels(web, each.url))
        for each in labelled
    ]

    @cache
    def by_text(a: int, b: int) -> dict[str, float]:
        scores = compare_items(items[a], items[b], 0, epsilon)
        return {name: getattr(scores, name) for name in ("title", "description", "link", "item", "combined")}

    def trial(among: str, members: Iterable[int], score: Callable[[int, int], dict[str, float]]) -> Trial:
        return _trial(among, *sample_pairs(labelled, list(members), most_pairs, window), score)

    yield trial("all items", range(len(items)), by_text)
    if not web:
        return

    def by_depth(a: int, b: int) -> dict[str, float]:
        scores, levels = dict(by_text(a, b)), []
        for depth in range(1, MAX_DEPTH + 1):
            if (level := level_similarity(items[a], items[b], depth, epsilon)) is not None:
                levels.append(level)
                reached.add(depth)
            scores[f"link, depth {depth}"] = fmean(levels)
        scores["combined, depth 1"] = (scores["item"] + levels[0]) / 2
        return scores | {"coupling": coupling[items[a].url, items[b].url]}

    def by_citers(a: int, b: int) -> dict[str, float]:
        ends = items[a].url, items[b].url
        return by_text(a, b) | {"co-citation": co_citation[ends], "SimRank": simrank[ends]}

    graph = LinkGraph((page, link.url) for page, links in web.items() for link in links)
    coupling, co_citation, simrank = (
        measures.coupling(graph),
        measures.co_citation(graph),
        measures.simrank(graph),
    )
    reached: set[int] = set()
    linking = trial("items that link out", (n for n, item in enumerate(items) if item.level(1)), by_depth)
    # A depth that no pair reaches would only repeat the figures of the one before.
    unreached = {f"link, depth {depth}" for depth in range(1, MAX_DEPTH + 1) if depth not in reached}
    linking.results[:] = [result for result in linking.results if result.measure not in unreached]
    yield linking
    cited = {link.url for page, links in web.items() for link in links if link.url != page}
    yield trial("items that are cited", (n for n, item in enumerate(items) if item.url in cited), by_citers)


def _levels(web: Web, url: str) -> tuple[tuple[Hyperlink, ...], ...]:
    levels, seen, pages = [], {url}, [url]
    for _ in range(MAX_DEPTH):
        fresh = {link.url: link for page in pages for link in web.get(page, ()) if link.url not in seen}
        seen |= fresh.keys()
        pages = list(fresh)[:MAX_LINKS]
        levels.append(tuple(fresh[page] for page in pages))
    return tuple(levels)


def sample_pairs(
    labelled: Sequence[Labelled], members: list[int], most: int, window: timedelta
) -> tuple[list[Ends], list[Ends], list[Ends]]:
    """Pairs of one story; of two; and of two within one subject. All are close enough in time to group."""
    members.sort(key=lambda member: (labelled[member].published, labelled[member]))

    def pairs(group: Callable[[Labelled], Hashable], same_story: bool) -> list[Ends]:
        groups = defaultdict(list)
        for member in members:
            groups[group(labelled[member])].append(member)
        groups.pop("", None)
        drawn = _shuffled_pairs(labelled, list(groups.values()), window, 50 * most)
        return [(a, b) for a, b in drawn if (labelled[a].story == labelled[b].story) == same_story][:most]

    return (
        pairs(lambda each: each.story, same_story=True),
        pairs(lambda each: None, same_story=False),
        pairs(lambda each: each.subject, same_story=False),
    )


def _shuffled_pairs(
    labelled: Sequence[Labelled], groups: list[list[int]], window: timedelta, most: int
) -> list[Ends]:
    """A seeded sample of the pairs within time-ordered groups, drawn by number so as not to list them."""
    members = [member for group in groups for member in group]
    partners: list[int] = []  # how many of those after each member are in its group and window
    for group in groups:
        times = np.array([labelled[member].published.timestamp() for member in group])
        ends = np.searchsorted(times, times + window.total_seconds(), side="right")
        partners += (ends - np.arange(1, len(group) + 1)).tolist()
    starts = np.cumsum([0, *partners])
    numbers = np.array(Random(0).sample(range(starts[-1]), min(most, int(starts[-1]))), dtype=np.int64)
    firsts = np.searchsorted(starts, numbers, side="right") - 1
    seconds = firsts + 1 + numbers - starts[firsts]
    return [(members[a], members[b]) for a, b in zip(firsts.tolist(), seconds.tolist(), strict=True)]


def _trial(
    among: str,
    same: list[Ends],
    other: list[Ends],
    in_subject: list[Ends],
    score: Callable[[int, int], dict[str, float]],
) -> Trial:
    results = []
    if same and other:
        scored = [[score(*ends) for ends in pairs] for pairs in (same, other, in_subject)]
        for measure in scored[0][0]:
            ours, others, near = ([scores[measure] for scores in kind] for kind in scored)
            curve, auc = roc(ours, others)
            auc_in_subject = roc(ours, near)[1] if near else None
            results.append(Result(measure, fmean(ours), fmean(others), auc, auc_in_subject, curve))
    return Trial(among, len(same), len(other), len(in_subject), results)
