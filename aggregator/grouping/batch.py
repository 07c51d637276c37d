"""Scoring a batch of new items against their window: the one entry point of the worker and of `group`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from aggregator.grouping.guards import veto
from aggregator.grouping.model import Model, shipped_model
from aggregator.grouping.profiles import Profile
from aggregator.grouping.tuned import tuned_pairs
from aggregator.grouping.window import Window
from aggregator.values import Method, Pair, PairKind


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
    found: dict[tuple[int, int], Pair] = {}
    if new:
        by_id = {profile.id: profile for profile in (*window, *new)}
        profiles = sorted(by_id.values(), key=lambda profile: (profile.published, profile.id))
        rows = np.flatnonzero(np.isin([profile.id for profile in profiles], [profile.id for profile in new]))
        scored = tuned_pairs(Window(profiles), rows, model or shipped_model())
        for pair in scored:
            vetoed = veto(by_id[pair.first], by_id[pair.second])
            found[pair.first, pair.second] = (
                replace(pair, kind=PairKind.APART, evidence=b"") if vetoed else pair
            )
    found.update(((pair.first, pair.second), pair) for pair in copies)
    return [found[ends] for ends in sorted(found)]


def deserves_rescoring(scored_among: int, window_size: int) -> bool:
    """Whether the window has grown enough, since an item was scored, to change what is rare in it."""
    return window_size >= 2 * scored_among
