"""Scoring a batch of new items against their window."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

import numpy as np

from aggregator.grouping.guards import veto
from aggregator.grouping.scoring.model import Model, shipped_model
from aggregator.grouping.scoring.published import published_pairs
from aggregator.grouping.scoring.tuned import tuned_pairs
from aggregator.grouping.scoring.window import Window
from aggregator.grouping.text.profiles import Profile
from aggregator.values import Method, Pair, PairKind

_TIME = attrgetter("published")


def score_batch(
    new: Sequence[Profile],
    window: Sequence[Profile],
    method: Method = Method.TUNED,
    *,
    copies: Iterable[Pair] = (),
    vectors: Mapping[int, bytes] | None = None,
    model: Model | None = None,
) -> list[Pair]:
    """The pairs of the new items, and those of earlier items whose neighbourhood they changed.

    `copies` come back among the result. `vectors` are the sentence model's, for the embeddings method.
    """
    if (method is Method.EMBEDDINGS) != (vectors is not None):
        raise ValueError("vectors are needed by the embeddings method, and by no other")
    found: dict[tuple[int, int], Pair] = {}
    if new:
        by_id = {profile.id: profile for profile in (*window, *new)}
        profiles = in_time_order(by_id.values())
        rows = np.flatnonzero(np.isin([profile.id for profile in profiles], [profile.id for profile in new]))
        if method is Method.PUBLISHED:
            scored = published_pairs(profiles, rows)
        else:
            scored = tuned_pairs(Window(profiles, vectors), rows, model or shipped_model())
        found.update(((pair.first, pair.second), pair) for pair in _guarded(scored, by_id))
    found.update(((pair.first, pair.second), pair) for pair in copies)
    return [found[ends] for ends in sorted(found)]


def in_time_order(profiles: Iterable[Profile]) -> list[Profile]:
    ordered: list[Profile] = []
    for _, run in groupby(sorted(profiles, key=_TIME), _TIME):
        tied = list(run)
        # Ids come last: they depend on the order of polling.
        ordered += sorted(tied, key=attrgetter("url", "title", "id")) if len(tied) > 1 else tied
    return ordered


def _guarded(pairs: Iterable[Pair], profiles: Mapping[int, Profile]) -> Iterator[Pair]:
    for pair in pairs:
        vetoed = veto(profiles[pair.first], profiles[pair.second])
        yield replace(pair, kind=PairKind.APART, evidence=b"") if vetoed else pair
