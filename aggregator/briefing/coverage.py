"""How widely each topic is carried, and which of its stories should lead."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from statistics import mode
from sys import intern
from typing import NamedTuple

from aggregator.store.reading.stories import outlet_of
from aggregator.topics.outline import fitness_to_lead, freshness
from aggregator.values.briefing import Report

HOUR = 3600 * 10**6  # in a report's microseconds
_PASSED_OVER = 0.3


class Candidate(NamedTuple):
    """A story that a topic's row may name."""

    reports: list[Report]
    freshness: float
    is_new: bool  # else the reader passed it over for one that arrived later

    @property
    def timeliness(self) -> float:
        return self.freshness * (1 if self.is_new else _PASSED_OVER)


@dataclass(frozen=True, slots=True)
class Coverage:
    """The reports of one topic that a briefing has to tell of."""

    topic_id: int
    reports: list[Report]
    sites: tuple[str, ...]  # its independent outlets. Thousands of sets would take megabytes.
    latest: int
    originals: int  # reports that are not copies

    @property
    def outlets(self) -> int:
        return len(self.sites) or 1

    def stories(self, read_up_to: int = 0) -> list[Candidate]:
        """The fittest to lead first: widely carried, central to the topic, and timely."""
        stories = _grouped(self.reports, lambda report: report.story_id)
        ages = [
            timedelta(microseconds=self.latest - max(each.published for each in story)) for story in stories
        ]
        span = max(ages)
        candidates = (
            Candidate(story, freshness(age, span), story[-1].id > read_up_to)
            for story, age in zip(stories, ages, strict=True)
        )
        return sorted(candidates, key=_fitness, reverse=True)


def _fitness(story: Candidate) -> tuple[float, int]:
    first = story.reports[0]
    return fitness_to_lead(
        feeds_carrying(story.reports), first.centrality
    ) * story.timeliness, -first.story_id


def feeds_carrying(story: list[Report]) -> int:
    return len({report.subscription_id for report in story if not report.is_copy}) or 1


def coverage_of(reports: Sequence[Report]) -> list[Coverage]:
    hosts = {report.id: _host(report) for report in reports}
    site_of = _site_finder(set(hosts.values()))
    sites = {key: site_of(host) for key, host in hosts.items()}
    return [_coverage(topic, sites) for topic in _grouped(sorted(reports), lambda report: report.topic_id)]


def _coverage(reports: list[Report], sites: Mapping[int, str]) -> Coverage:
    """A copy counts for nothing, a feed for one site at most, and several feeds of one site once."""
    by_feed = defaultdict(list)
    for report in reports:
        if not report.is_copy:
            by_feed[report.subscription_id].append(sites[report.id])
    outlets = {mode(named) if len(named) > 1 else named[0] for named in by_feed.values()}
    latest = max(report.published for report in reports)
    return Coverage(
        reports[0].topic_id, reports, tuple(outlets), latest, sum(map(len, by_feed.values())) or 1
    )


def _site_finder(hosts: set[str]) -> Callable[[str], str]:
    """A subdomain is part of a site that also publishes. Blogs on one platform thus stay apart."""

    @cache
    def site_of(host: str) -> str:
        labels = host.split(".")
        parents = (".".join(labels[start:]) for start in range(len(labels) - 2, 0, -1))
        return next((parent for parent in parents if parent in hosts), host)

    return site_of


def _host(report: Report) -> str:
    return intern(outlet_of(report.url) or str(report.subscription_id))


def _grouped(reports: Iterable[Report], key: Callable[[Report], int]) -> list[list[Report]]:
    groups = defaultdict(list)
    for report in reports:
        groups[key(report)].append(report)
    return list(groups.values())
