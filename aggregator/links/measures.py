"""Similarity of pages from the shape of the link graph alone. docs/how-it-works/links.md defines each."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from aggregator.links.graph import LinkGraph, Node, Similarities

DECAY = 0.8
# Iteration ends when no score moves by this much. Smaller scores are dropped, which keeps the matrix sparse.
_TOLERANCE = 1e-5
_MAX_ITERATIONS = 100


def co_citation(graph: LinkGraph[Node]) -> Similarities[Node]:
    """How far the same pages link to both."""
    return Similarities(graph.index, _jaccard(graph, graph.links.T.tocsr()))


def coupling(graph: LinkGraph[Node]) -> Similarities[Node]:
    """Bibliographic coupling: how far both link to the same pages."""
    return Similarities(graph.index, _jaccard(graph, graph.links))


def amsler(graph: LinkGraph[Node]) -> Similarities[Node]:
    """How far both have the same neighbours, whichever way the links point."""
    return Similarities(graph.index, _jaccard(graph, _undirected(graph)))


def p_rank(graph: LinkGraph[Node], inward: float = 0.5) -> Similarities[Node]:
    """Pages are alike if alike pages link to them (with weight `inward`) or they link to alike pages."""
    if not 0 <= inward <= 1:
        raise ValueError("inward must be between 0 and 1")
    return _propagate(graph, [(inward, graph.links.T.tocsr()), (1 - inward, graph.links)])


def simrank(graph: LinkGraph[Node]) -> Similarities[Node]:
    return p_rank(graph, inward=1)


def reverse_simrank(graph: LinkGraph[Node]) -> Similarities[Node]:
    return p_rank(graph, inward=0)


def c_rank(graph: LinkGraph[Node]) -> Similarities[Node]:
    """SimRank with the direction of links ignored."""
    return _propagate(graph, [(1, _undirected(graph))])


def _undirected(graph: LinkGraph[Node]) -> csr_array:
    return graph.links.maximum(graph.links.T).tocsr()


def _product(graph: LinkGraph[Node], left: csr_array, right: csr_array) -> csr_array:
    graph.afford(np.diff(right.indptr)[left.indices].sum())
    return left @ right


def _jaccard(graph: LinkGraph[Node], neighbours: csr_array) -> csr_array:
    sizes = neighbours.sum(axis=1)
    shared = _product(graph, neighbours, neighbours.T.tocsr()).tocoo()
    shared.data /= sizes[shared.row] + sizes[shared.col] - shared.data
    return shared.tocsr()


def _propagate(
    graph: LinkGraph[Node], neighbourhoods: Sequence[tuple[float, csr_array]]
) -> Similarities[Node]:
    if not graph.index:
        return Similarities(graph.index, graph.links)
    means = [(weight, _row_means(neighbours)) for weight, neighbours in neighbourhoods if weight]
    identity = scores = eye_array(len(graph.index), format="csr")
    for _ in range(_MAX_ITERATIONS):
        spread = csr_array(identity.shape)
        for weight, mean in means:
            spread += DECAY * weight * _product(graph, _product(graph, mean, scores), mean.T.tocsr())
        spread.data[spread.data < _TOLERANCE] = 0
        previous, scores = scores, spread.maximum(identity)
        if abs(scores - previous).max() < _TOLERANCE:
            break
    return Similarities(graph.index, scores)


def _row_means(neighbours: csr_array) -> csr_array:
    """Multiplying by this averages over each node's neighbours."""
    return (diags_array(1 / np.maximum(neighbours.sum(axis=1), 1)) @ neighbours).tocsr()
