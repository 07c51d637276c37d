"""The tuned ComSemRel."""

import numpy as np

from aggregator.grouping.bags import Ints
from aggregator.grouping.candidates import Index, distinct
from aggregator.grouping.evidence import Evidence, pack_evidence
from aggregator.grouping.model import Model
from aggregator.grouping.signals import CLUES, measure
from aggregator.grouping.window import Window
from aggregator.values import Pair, PairKind

FLOOR = 0.05


def tuned_pairs(window: Window, rows: Ints, model: Model) -> list[Pair]:
    first, second = distinct(Index(window.words, window.weights, window.hours).near(rows, 0.08))
    signals = measure(window, first, second)
    parts = model.contributions(signals)
    scores = 1 / (1 + np.exp(-model.start - sum(parts.values(), np.zeros(len(first)))))
    pairs = []
    for at in np.flatnonzero(scores >= FLOOR):
        shared = window.words.matches(first[at : at + 1], second[at : at + 1]).first
        keys = window.words.keys[window.words.columns[shared[np.argsort(-window.weights[shared])[:8]]]]
        clues = tuple((CLUES[name], signals[name][at], parts[name][at]) for name in parts)
        evidence = Evidence(False, model.start, signals["words"][at], signals["urls"][at], clues, tuple(keys))
        a, b = sorted((window.profiles[first[at]].id, window.profiles[second[at]].id))
        pairs.append(Pair(a, b, PairKind.REPORT, float(scores[at]), pack_evidence(evidence)))
    return pairs
