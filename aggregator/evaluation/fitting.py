"""Fitting the weights to labelled items, by logistic regression with each signal's sign fixed."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from aggregator.grouping.batch import in_time_order
from aggregator.grouping.documents import Document
from aggregator.grouping.guards import veto
from aggregator.grouping.scoring.bags import Bools, Floats
from aggregator.grouping.scoring.candidates import WINDOW_HOURS
from aggregator.grouping.scoring.likeness import survey
from aggregator.grouping.scoring.model import START, Model, Weights
from aggregator.grouping.scoring.signals import KINDS, Signals, measure
from aggregator.grouping.scoring.window import Window
from aggregator.grouping.text.profiles import Profile, analyse

_BY_MEANING = ("meaning", "standing_in_meaning", "company_in_meaning", "crowd_in_meaning")
TUNED = tuple(name for name in KINDS if name not in _BY_MEANING)
_ACROSS_LANGUAGES = (*_BY_MEANING, "days", "same_source")

_SUBSETS, _SOURCES_IN_A_SUBSET = 16, 5
_PULL_TO_ZERO = 0.3
_PULL_TO_BASE = 3.0


@dataclass(frozen=True, slots=True)
class Examples:
    """The candidate pairs of one labelled file."""

    signals: Signals
    same_story: Bools
    importance: Floats


def source_subsets(documents: Sequence[Document], count: int, seed: int) -> Iterator[list[Document]]:
    """What readers who follow only a few of the feeds would get."""
    sources = sorted({document.source for document in documents})
    chooser = random.Random(seed)
    for _ in range(count if len(sources) > _SOURCES_IN_A_SUBSET else 0):
        chosen = chooser.sample(sources, _SOURCES_IN_A_SUBSET)
        yield [document for document in documents if document.source in chosen]


def examples(
    documents: Sequence[Document], stories: Sequence[str], vectors: Mapping[int, bytes] | None = None
) -> Examples:
    """`stories` are by document id. Small windows are added, so that the weights suit those too."""
    profiles = {document.id: analyse(document) for document in documents}
    samples = [(documents, 1.0), *((subset, 0.25) for subset in source_subsets(documents, _SUBSETS, seed=0))]
    parts = [
        _window_examples(window, first_new, stories, vectors, importance)
        for sample, importance in samples
        for window, first_new in _windows(in_time_order(profiles[document.id] for document in sample))
    ]
    return _joined(parts)


def _windows(profiles: list[Profile]) -> Iterator[tuple[list[Profile], int]]:
    """Stretches of a window's length, each with the window before it, and the row where it starts."""
    hours = np.array([profile.published.timestamp() for profile in profiles]) / 3600
    start = 0
    while start < len(profiles):
        low, high = np.searchsorted(hours, (hours[start] - WINDOW_HOURS, hours[start] + WINDOW_HOURS))
        yield profiles[low:high], start - low
        start = high


def _window_examples(
    profiles: list[Profile],
    first_new: int,
    stories: Sequence[str],
    vectors: Mapping[int, bytes] | None,
    importance: float,
) -> Examples:
    window = Window(profiles, vectors)
    around, chosen = survey(window, np.arange(window.size))
    ends = zip(around.first[chosen], around.second[chosen], around.strength()[chosen], strict=True)
    # What a guard settles is not for the weights to learn.
    is_open = [
        b >= first_new and not (strength > 0.2 and veto(profiles[a], profiles[b])) for a, b, strength in ends
    ]
    chosen = chosen[np.flatnonzero(is_open)]
    first, second = around.first[chosen], around.second[chosen]
    labels = np.array([stories[profile.id] for profile in profiles])
    counts = Counter(labels)
    sizes = np.array([counts[label] for label in labels])
    # A story of twenty has 190 pairs, which are far from 190 lessons.
    damping = np.maximum(np.maximum(sizes[first], sizes[second]) / 3, 1) ** -0.5
    return Examples(measure(window, around, chosen), labels[first] == labels[second], importance * damping)


def _joined(parts: Sequence[Examples]) -> Examples:
    return Examples(
        {name: np.concatenate([part.signals[name] for part in parts]) for name in parts[0].signals},
        np.concatenate([part.same_story for part in parts]),
        np.concatenate([part.importance for part in parts]),
    )


def fit_weights(files: Sequence[Examples], names: Sequence[str], base: Weights | None = None) -> Weights:
    """With a `base`, the weights move from it only as far as the examples warrant."""
    # Files count nearly alike, however many of their pairs are one story.
    lessons = np.array([max(file.importance @ file.same_story, 50) for file in files])
    scales = (lessons.mean() / lessons) ** 0.7
    importance = np.concatenate([file.importance * scale for file, scale in zip(files, scales, strict=True)])
    joined = _joined(files)
    table = np.column_stack([np.ones(len(importance)), *(joined.signals[name] for name in names)])
    centre = np.array([base[name] if base else 0 for name in (START, *names)])
    pull = (
        np.full(len(centre), _PULL_TO_BASE) if base else np.append(1e-3, np.full(len(names), _PULL_TO_ZERO))
    )

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, moved = table @ weights, weights - centre
        value = importance @ (np.logaddexp(0, odds) - joined.same_story * odds) + pull @ moved**2
        return value, table.T @ (importance * (expit(odds) - joined.same_story)) + 2 * pull * moved

    kinds = [KINDS[name] for name in names]
    bounds = [(None, None), *((k.least, None) if k.sign > 0 else (None, -k.least) for k in kinds)]
    fitted = minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 3) for name, weight in zip((START, *names), fitted, strict=True)}


def fit_model(plain: Sequence[Examples], embedded: Sequence[Examples], base: Model, *, afresh: bool) -> Model:
    """Without examples that have sentence vectors, those weights stay as in `base`."""

    def fitted(files: Sequence[Examples], names: Sequence[str], weights: Weights) -> Weights:
        return fit_weights(files, names, None if afresh else weights) if files else weights

    return Model(
        fitted(plain, TUNED, base.tuned),
        fitted(embedded, (*TUNED, "meaning"), base.embeddings),
        fitted(embedded, _ACROSS_LANGUAGES, base.across_languages),
    )
