"""Turning a pair of clusters' signals into a verdict."""

from scipy.special import expit

from aggregator.grouping.scoring.bags import Floats, Ints
from aggregator.grouping.topics.arranging import Judge
from aggregator.grouping.topics.clusters import Clusters
from aggregator.grouping.topics.signals import measure


def by_likeness(clusters: Clusters, first: Ints, second: Ints) -> Floats:
    signals = measure(clusters, first, second)
    shares: Floats = expit(10 * signals["cosine"] + 5 * signals["mean_cosine"] + 2 * signals["company"] - 7)
    return shares


def shipped_judge() -> Judge:
    return by_likeness
