"""Turning a pair of clusters' signals into a verdict, by logistic regression."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from scipy.special import expit

from aggregator.grouping.scoring.bags import Floats, Ints, Signals
from aggregator.grouping.topics.arranging import Judge
from aggregator.grouping.topics.clusters import Clusters
from aggregator.grouping.topics.signals import measure

SHIPPED_FILE = Path(__file__).parents[1] / "data" / "topic_weights.json"

Weights = Mapping[str, float]  # by signal, and "start"


def verdicts(weights: Weights, signals: Signals) -> Floats:
    parts = (weight * signals[name] for name, weight in weights.items() if name != "start")
    shares: Floats = expit(sum(parts, weights["start"]))
    return shares


def judge_by(weights: Weights) -> Judge:
    def judge(clusters: Clusters, first: Ints, second: Ints) -> Floats:
        return verdicts(weights, measure(clusters, first, second))

    return judge


@cache
def shipped_judge() -> Judge:
    return judge_by(json.loads(SHIPPED_FILE.read_text(encoding="utf-8")))
