"""How much a graph's links vouch for each node: PageRank and HITS."""

from typing import TYPE_CHECKING, Generic, NamedTuple

import numpy as np

from aggregator.lazy import lazy
from aggregator.links.graph import LinkGraph, Node

if TYPE_CHECKING:
    import networkx
else:
    networkx = lazy("networkx")

_TOLERANCE = 1e-9
_MAX_ITERATIONS = 500


class Hits(NamedTuple, Generic[Node]):
    """Each adds up to 1."""

    hubs: dict[Node, float]
    authorities: dict[Node, float]


def pagerank(graph: LinkGraph[Node]) -> dict[Node, float]:
    """Adds up to 1. The damping is 0.85."""
    graph.afford(len(graph.edges))
    return dict(networkx.pagerank(networkx.DiGraph(graph.edges), tol=_TOLERANCE, max_iter=_MAX_ITERATIONS))


def hits(graph: LinkGraph[Node]) -> Hits[Node]:
    """By Kleinberg's iteration from equal hubs.

    `networkx.hits` will not do: where two parts of a graph tie, as in any chain, its scores are random and
    can be negative.
    """
    graph.afford(len(graph.edges))
    hubs = authorities = np.ones(len(graph.index))
    backwards = graph.links.T
    for _ in range(_MAX_ITERATIONS):
        previous, authorities = authorities, backwards @ hubs
        authorities /= authorities.sum()
        hubs = graph.links @ authorities
        hubs /= hubs.sum()
        if abs(authorities - previous).sum() < _TOLERANCE:
            break
    # The scores of all but the strongest part only tend to 0.
    return Hits(
        *(dict(zip(graph.index, each.round(8).tolist(), strict=True)) for each in (hubs, authorities))
    )
