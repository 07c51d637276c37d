"""Fitting the grouping's model to the examples of labelled files."""

from collections.abc import Sequence

import numpy as np

from aggregator.evaluation.examples import Examples, joined
from aggregator.evaluation.training import Lessons, adjust, train
from aggregator.grouping.evidence import Clue
from aggregator.grouping.scoring.model import Model
from aggregator.grouping.scoring.network import Network
from aggregator.grouping.scoring.signals import KINDS, Kind

TUNED = tuple(name for name, kind in KINDS.items() if kind.clue is not Clue.MEANING)
_BY_MEANING = tuple(name for name in KINDS if name not in TUNED)
_ACROSS_LANGUAGES = (*_BY_MEANING, "days_apart", "hours_apart", "same_source", "two_languages")
_LEAST_FOR_UNITS = 5000  # pairs of one story


def _limits(kind: Kind) -> tuple[float, float]:
    return kind.least if kind.sign > 0 else -np.inf, -kind.least if kind.sign < 0 else np.inf


def lessons(files: Sequence[Examples], names: Sequence[str]) -> Lessons:
    # Files count nearly alike, however many of their pairs are one story.
    sizes = np.array([max(file.importance @ file.same_story, 50) for file in files])
    scales = (sizes.mean() / sizes) ** 0.7
    importance = np.concatenate([file.importance * scale for file, scale in zip(files, scales, strict=True)])
    together = joined(files)
    table = np.array([together.signals[name] for name in names], np.float32).T
    return Lessons(tuple(names), table, together.same_story, importance, [_limits(KINDS[n]) for n in names])


def fit_network(files: Sequence[Examples], names: Sequence[str]) -> Network:
    given = lessons(files, names)
    return train(given) if given.answers.sum() >= _LEAST_FOR_UNITS else train(given, units=0)


def fit_model(plain: Sequence[Examples], embedded: Sequence[Examples], base: Model, *, afresh: bool) -> Model:
    """Without examples that have sentence vectors, those weights stay as in `base`."""

    def fitted(files: Sequence[Examples], names: Sequence[str], network: Network) -> Network:
        if not files:
            return network
        return fit_network(files, names) if afresh else adjust(network, lessons(files, network.names))

    return Model(
        fitted(plain, TUNED, base.tuned),
        fitted(embedded, tuple(KINDS), base.embeddings),
        fitted(embedded, _ACROSS_LANGUAGES, base.across_languages),
    )
