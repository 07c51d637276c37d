"""How widely each topic is carried, and which of its stories should lead."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from statistics import mode

from aggregator.topics.outline import fitness_to_lead
from aggregator.values.briefing import Report

HOUR = 3600 * 10**6  # in a report's microseconds


@dataclass(frozen=True, slots=True)
class Coverage:
    """The reports of one topic that a briefing has to tell of."""

    topic_id: int
    reports: list[Report]
    sites: set[str]  # its independent outlets
    latest: int

    @property
    def outlets(self) -> int:
        return len(self.sites) or 1

    @property
    def originals(self) -> int:
        return sum(not report.is_copy for report in self.reports) or 1

    def stories(self) -> list[list[Report]]:
        """The fittest to lead first: widely carried, central to the topic, and recent."""
        stories = _grouped(self.reports, lambda report: report.story_id)
        ages = [
            timedelta(microseconds=self.latest - max(each.published for each in story)) for story in stories
        ]
        span = max(ages)
        fitness = [
            (
                fitness_to_lead(feeds_carrying(story), story[0].centrality, age, span),
                -story[0].story_id,
                story,
            )
            for story, age in zip(stories, ages, strict=True)
        ]
        return [story for *_, story in sorted(fitness, reverse=True)]


def feeds_carrying(story: list[Report]) -> int:
    return len({report.subscription_id for report in story if not report.is_copy}) or 1


def coverage_of(reports: Sequence[Report]) -> list[Coverage]:
    site_of = _site_finder({_host(report) for report in reports})
    return [
        Coverage(topic[0].topic_id, topic, _outlets(topic, site_of), max(each.published for each in topic))
        for topic in _grouped(sorted(reports), lambda report: report.topic_id)
    ]


def _outlets(reports: list[Report], site_of: Callable[[str], str]) -> set[str]:
    """A copy counts for nothing, a feed for one site at most, and several feeds of one site once."""
    feeds = _grouped((each for each in reports if not each.is_copy), lambda report: report.subscription_id)
    return {mode(site_of(_host(report)) for report in feed) for feed in feeds}


def _site_finder(hosts: set[str]) -> Callable[[str], str]:
    """A subdomain is part of a site that also publishes. Blogs on one platform thus stay apart."""

    @cache
    def site_of(host: str) -> str:
        labels = host.split(".")
        parents = (".".join(labels[start:]) for start in range(len(labels) - 2, 0, -1))
        return next((parent for parent in parents if parent in hosts), host)

    return site_of


def _host(report: Report) -> str:
    host = report.url.partition("://")[2].partition("/")[0].lower().removeprefix("www.")
    return host or str(report.subscription_id)


def _grouped(reports: Iterable[Report], key: Callable[[Report], int]) -> list[list[Report]]:
    groups = defaultdict(list)
    for report in reports:
        groups[key(report)].append(report)
    return list(groups.values())
