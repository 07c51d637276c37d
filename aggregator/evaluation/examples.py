"""Labelled items to pairs with their signals, seen as they would be by readers with many feeds or few."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from aggregator.grouping.batch import in_time_order
from aggregator.grouping.documents import Document
from aggregator.grouping.guards import veto
from aggregator.grouping.scoring.bags import Bools, Floats, Signals, concatenated
from aggregator.grouping.scoring.candidates import WINDOW_HOURS
from aggregator.grouping.scoring.likeness import survey
from aggregator.grouping.scoring.signals import measure
from aggregator.grouping.scoring.window import Window
from aggregator.grouping.text.profiles import Profile, analyse

_SUBSETS, _SOURCES_IN_A_SUBSET = 6, 5
_STAGES = 5  # of a window's filling
_HANDFULS = 12
_LEAST_TO_SAMPLE = 100  # items
# Most pairs are plainly two stories. One in so many of those stands for the rest.
_PLAINLY_APART, _THINNING = 0.17, 6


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
    """`stories` are by document id."""
    profiles = {document.id: analyse(document) for document in documents}
    return joined(
        [
            _window_examples(Window(seen, vectors), first_new, stories, importance)
            for seen, first_new, importance in _views(documents, profiles)
        ]
    )


def joined(parts: Sequence[Examples]) -> Examples:
    return Examples(
        concatenated([part.signals for part in parts]),
        np.concatenate([part.same_story for part in parts]),
        np.concatenate([part.importance for part in parts]),
    )


def _views(
    documents: Sequence[Document], profiles: Mapping[int, Profile]
) -> Iterator[tuple[list[Profile], int, float]]:
    """Windows, each with the row where its new items start and its importance."""
    is_large = len(documents) >= _LEAST_TO_SAMPLE
    for window, first_new in _windows(in_time_order(profiles.values())):
        yield window, first_new, 0.5 if is_large else 1
        if is_large:
            # A pair is first scored before the later reports are in.
            for start, end in pairwise(np.linspace(first_new, len(window), _STAGES + 1, dtype=int)):
                if start < end:
                    yield window[:end], start, 0.5
    for subset in source_subsets(documents, _SUBSETS if is_large else 0, seed=0):
        for window, first_new in _windows(in_time_order(profiles[document.id] for document in subset)):
            yield window, first_new, 0.15
    if is_large:
        yield from ((handful, 0, 0.5) for handful in _handfuls(in_time_order(profiles.values())))


def _windows(profiles: list[Profile]) -> Iterator[tuple[list[Profile], int]]:
    """Stretches of a window's length, each with the window before it, and the row where it starts."""
    hours = np.array([profile.published.timestamp() for profile in profiles]) / 3600
    start = 0
    while start < len(profiles):
        low, high = np.searchsorted(hours, (hours[start] - WINDOW_HOURS, hours[start] + WINDOW_HOURS))
        yield profiles[low:high], start - low
        start = high


def _handfuls(profiles: list[Profile]) -> Iterator[list[Profile]]:
    """A new reader's first few items: some chosen at random, each with one or two that resemble it."""
    around, _ = survey(Window(profiles), np.arange(len(profiles)))
    alike = around.where(np.flatnonzero(around.strength() > 0.5))
    items, others = np.append(alike.first, alike.second), np.append(alike.second, alike.first)
    chooser = np.random.default_rng(0)
    for size in range(2, _HANDFULS + 2):
        rows = set(chooser.choice(len(profiles), size))
        for row in chooser.permutation(np.unique(items))[:size]:
            rows.update((row, *chooser.choice(others[items == row], chooser.integers(1, 3))))
        yield [profiles[row] for row in sorted(rows)]


def _window_examples(window: Window, first_new: int, stories: Sequence[str], importance: float) -> Examples:
    profiles = window.profiles
    around, chosen = survey(window, np.arange(window.size))
    labels = np.array([stories[profile.id] for profile in profiles])
    same_story = labels[around.first] == labels[around.second]
    is_plain = ~same_story & (around.total() < _PLAINLY_APART) & (window.size >= _LEAST_TO_SAMPLE)
    if window.meanings is not None:
        is_plain &= around.strength_of_meaning() < 0.5
    chosen = chosen[(around.second[chosen] >= first_new) & ~(is_plain[chosen] & (chosen % _THINNING > 0))]
    ends = zip(around.first[chosen], around.second[chosen], around.strength()[chosen], strict=True)
    # What a guard settles is not for the weights to learn.
    is_open = [not (strength > 0.4 and veto(profiles[a], profiles[b])) for a, b, strength in ends]
    chosen = chosen[np.flatnonzero(is_open)]
    counts = Counter(labels)
    sizes = np.array([counts[label] for label in labels])
    # A story of twenty has 190 pairs, which are far from 190 lessons.
    damping = np.maximum(np.maximum(sizes[around.first], sizes[around.second]) / 3, 1) ** -0.5
    weights = importance * damping * np.where(is_plain, _THINNING, 1)
    signals = concatenated([part.signals for part in measure(window, around, chosen)])
    return Examples(signals, same_story[chosen], weights[chosen])
