"""Fitting the judge of topics on the very questions that it is asked while labelled days are replayed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aggregator.evaluation.labelled import NewsFile
from aggregator.evaluation.replay import Reader, polls, replay
from aggregator.evaluation.topics import Topics
from aggregator.evaluation.training import Lessons, train
from aggregator.grouping.intake import Batch
from aggregator.grouping.scoring.bags import Floats, Ints, Signals
from aggregator.grouping.text.profiles import Profile
from aggregator.grouping.topics.arranging import Judge
from aggregator.grouping.topics.clusters import Clusters
from aggregator.grouping.topics.judging import Weights, verdicts
from aggregator.grouping.topics.signals import measure
from aggregator.values import Pair

_FIRST_GUESS = {"start": -5.0, "company": 4.0, "words": 8.0}
_POLLS = 8  # nearly the questions of hourly polls, in a third of the time
_BIG_AFFAIRS = 3
_DAMPING = 0.1  # two clusters of ten have a hundred pairs, which are far from a hundred lessons


class Poll(NamedTuple):
    new: list[Profile]
    story_of: dict[int, int]


class Day(NamedTuple):
    """A labelled file whose stories are formed, so that its topics can be formed often."""

    subjects: list[str]
    polls: list[Poll]

    def in_polls(self, count: int) -> "Day":
        step = -(-len(self.polls) // count)
        runs = (self.polls[at : at + step] for at in range(0, len(self.polls), step))
        joined = [Poll([each for poll in run for each in poll.new], run[-1].story_of) for run in runs]
        return Day(self.subjects, joined)

    def at_once(self) -> "Day":
        return self.in_polls(1)

    def only(self, wanted: Callable[[Profile], bool]) -> "Day":
        return Day(self.subjects, [Poll(list(filter(wanted, new)), story_of) for new, story_of in self.polls])

    def topics(self, judge: Judge) -> dict[int, int]:
        topics = Topics(judge)
        for poll in self.polls:
            topics.add(*poll)
        return topics.topic_of()


class _Questions(NamedTuple):
    signals: Signals
    answers: Floats
    pairs: Ints  # of items, across the two clusters


class _Diarist(Reader):
    def __init__(self) -> None:
        super().__init__()
        self.polls: list[Poll] = []

    def after_batch(
        self, batch: Batch, changed: set[int], pairs_touching: Callable[[set[int]], Iterable[Pair]]
    ) -> None:
        super().after_batch(batch, changed, pairs_touching)
        self.polls.append(Poll([batch.profiles[key] for key in batch.taken], dict(self.story_of)))


def day_of(news: NewsFile) -> Day:
    diarist = _Diarist()
    replay(polls(news.documents), readers=[diarist])
    return Day(news.subjects, diarist.polls)


def fit_topic_weights(days: Sequence[Day]) -> Weights:
    """A judge's mistakes decide what it is asked next, so each fit learns from the one before."""
    rough = _fit([each for day in days for each in _asked(day.at_once(), _FIRST_GUESS)])
    return _fit([each for day in days for variant in _variants(day) for each in _asked(variant, rough)])


def _variants(day: Day) -> Iterator[Day]:
    """Labelled days are busy ones. On a quiet day, or with fewer feeds, a theme looks more like an affair."""
    big = dict(Counter(day.subjects).most_common(_BIG_AFFAIRS))
    feeds = set(sorted({each.source for poll in day.polls for each in poll.new})[::2])
    yield day.at_once()
    yield day.in_polls(_POLLS)
    yield day.only(lambda each: day.subjects[each.id] not in big).in_polls(_POLLS)
    yield day.only(lambda each: each.source in feeds).in_polls(_POLLS)


def _asked(day: Day, weights: Weights) -> list[_Questions]:
    subjects, asked = np.unique(day.subjects, return_inverse=True)[1], []

    def judge(clusters: Clusters, first: Ints, second: Ints) -> Floats:
        signals, labels = measure(clusters, first, second), subjects[clusters.vectors.item_ids]
        answers = np.vecdot(clusters.shares(labels, first), clusters.shares(labels, second))
        asked.append(_Questions(signals, answers, clusters.sizes[first] * clusters.sizes[second]))
        return verdicts(weights, signals)

    day.topics(judge)
    return asked


def _fit(asked: Sequence[_Questions]) -> Weights:
    """Without hidden units: there are too few large affairs for them, and they do worse on other days."""
    names = tuple(sorted(asked[0].signals))
    table = np.hstack([[each.signals[name] for name in names] for each in asked]).T
    answers = np.concatenate([each.answers for each in asked])
    importance = np.concatenate([each.pairs for each in asked]) ** _DAMPING
    network = train(Lessons(names, table, answers, importance, [(-np.inf, np.inf)] * len(names)), units=0)
    fitted = zip(("start", *names), (network.start, *network.weights), strict=True)
    return {name: round(float(weight), 3) for name, weight in fitted}
