"""Joining waiting stories to the topics around them. What is already one topic is taken as given."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping.scoring.bags import Bools, Floats, Ints
from aggregator.grouping.topics.clusters import Clusters
from aggregator.grouping.topics.vectors import Vectors
from aggregator.values.topics import Member

# For pairs of clusters, the share of the pairs of items across them that are of one affair.
Judge = Callable[[Clusters, Ints, Ints], Floats]

# A merge must be surer the more pairs of items it joins: one that is wrong can bury a big affair in another.
_PAIRS, _NEEDED = (1, 1000), (0.58, 0.72)
_LEAVING = 0.05  # far lower, so that what was shown together seldom parts
_DOUBTFUL = 0.2  # a more central story is not asked to leave
_ROUNDS = 8
_NOTICEABLE = 0.02  # a smaller change of centrality is not worth a write


class Arrangement(NamedTuple):
    merged: dict[int, int]  # a topic's id, and that of the topic which takes it in
    leaving: set[int]  # stories that no longer belong in their topic
    centralities: dict[int, float]  # by story


def arrange(
    members: Sequence[Member],
    waiting: Collection[int],
    judge: Judge,
    *,
    pinned: Collection[int] = (),
    apart: Collection[tuple[int, int]] = (),
) -> Arrangement:
    """`waiting` stories are judged. `pinned` ones never leave, and topics that are `apart` never merge."""
    stories = np.array([member.story_id for member in members], np.int64)
    before = np.array([member.topic_id for member in members], np.int64)
    is_waiting = np.isin(stories, list(waiting))
    if not is_waiting.any():
        return Arrangement({}, set(), {})
    vectors = Vectors(members)
    topics = _merge(vectors, before, is_waiting, judge, set(apart))
    moved = topics != before
    merged = dict(zip(before[moved].tolist(), topics[moved].tolist(), strict=True))

    touched = np.flatnonzero(np.isin(topics, topics[is_waiting])).tolist()
    centralities = _centralities(vectors.matrix[touched], stories[touched], topics[touched])
    held = {(members[row].story_id, members[row].topic_id): members[row].centrality for row in touched}
    company = np.unique([topic_id for _, topic_id in held], return_counts=True)
    shared = set(company[0][company[1] > 1].tolist())
    doubted = [
        story_id
        for story_id, topic_id in held
        if story_id in waiting and story_id not in pinned
        if topic_id in shared and centralities[story_id] < _DOUBTFUL
    ]
    return Arrangement(
        merged,
        _strays(vectors, stories, topics, doubted, judge) if doubted else set(),
        {
            key: centralities[key]
            for (key, _), old in held.items()
            if abs(centralities[key] - old) >= _NOTICEABLE
        },
    )


def _merge(vectors: Vectors, topics: Ints, changed: Bools, judge: Judge, apart: set[tuple[int, int]]) -> Ints:
    """Each item's topic. In a round a cluster either gives itself up or takes others in, best pairs first."""
    for _ in range(_ROUNDS):
        ids, labels = np.unique(topics, return_inverse=True)
        clusters = Clusters(vectors, labels)
        first, second = clusters.candidates(np.unique(labels[changed]))
        if not len(first):
            break
        shares = judge(clusters, first, second)
        needed = np.interp(np.log(clusters.sizes[first] * clusters.sizes[second]), np.log(_PAIRS), _NEEDED)
        best = np.argsort(-shares, kind="stable")
        best = best[shares[best] >= needed[best]]
        into: dict[int, int] = {}
        grown: set[int] = set()
        for small, large in zip(ids[first[best]].tolist(), ids[second[best]].tolist(), strict=True):
            is_free = small not in into and small not in grown and large not in into
            if is_free and apart.isdisjoint([(small, large), (large, small)]):
                into[small] = large
                grown.add(large)
                apart = {(into.get(a, a), into.get(b, b)) for a, b in apart}
        if not into:
            break
        ids[np.searchsorted(ids, list(into))] = list(into.values())
        topics = ids[labels]
        changed = np.isin(topics, list(grown))
    return topics


def _centralities(matrix: csr_array, stories: Ints, topics: Ints) -> dict[int, float]:
    """Each story's cosine with the rest of its topic."""
    story_ids, example, story_of = np.unique(stories, return_index=True, return_inverse=True)
    topic_of = np.unique(topics[example], return_inverse=True)[1]
    of_stories = _sums(matrix, story_of)
    of_topics = _sums(of_stories, topic_of)
    of_topics.sort_indices()
    rows = np.repeat(np.arange(len(story_ids)), np.diff(of_stories.indptr))
    own = np.bincount(rows, of_stories.data**2, len(story_ids))
    in_topic = of_topics[topic_of[rows], of_stories.indices] if len(rows) else 0
    with_all = np.bincount(rows, of_stories.data * in_topic, len(story_ids))
    rest = np.maximum(of_topics.power(2).sum(axis=1)[topic_of] - 2 * with_all + own, 0.01)
    cosines = np.clip((with_all - own) / np.sqrt(own * rest + 1e-9), 0, 1).round(2)
    return dict(zip(story_ids.tolist(), cosines.tolist(), strict=True))


def _sums(matrix: csr_array, labels: Ints) -> csr_array:
    return csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels))))) @ matrix


def _strays(vectors: Vectors, stories: Ints, topics: Ints, doubted: list[int], judge: Judge) -> set[int]:
    """Each doubted story is weighed against the undoubted rest of its topic, or else against its first."""
    is_doubted = np.isin(stories, doubted)
    for topic_id in np.setdiff1d(topics[is_doubted], topics[~is_doubted]):
        is_doubted &= stories != stories[topics == topic_id].min()
    keys, labels = np.unique(np.where(is_doubted, -1 - stories, topics), return_inverse=True)
    rows = np.flatnonzero(is_doubted)[np.unique(stories[is_doubted], return_index=True)[1]]
    if not len(rows):
        return set()
    clusters = Clusters(vectors, labels)
    shares = judge(clusters, *clusters.smaller_first(labels[rows], np.searchsorted(keys, topics[rows])))
    return set(stories[rows][shares < _LEAVING].tolist())
