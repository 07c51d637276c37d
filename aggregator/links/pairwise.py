"""Measures that are worked out for one pair at a time, as `measure[a, b]`, from the graph around it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Generic

import numpy as np
from scipy.optimize import linear_sum_assignment

from aggregator.links.graph import LinkGraph, Node
from aggregator.links.standing import hits, pagerank

LONGEST_PATH = 3  # of PageSim, in links
_TOLERANCE = 1e-5
_MAX_ITERATIONS = 100
_STEP = 100  # a step in Python, in the multiplications of a graph's allowance


class Companion(Generic[Node]):
    """The mean of each page's HITS authority in the other's vicinity."""

    def __init__(self, graph: LinkGraph[Node]) -> None:
        self._graph = graph
        self._authorities: dict[Node, dict[Node, float]] = {}

    def __getitem__(self, pair: tuple[Node, Node]) -> float:
        a, b = pair
        return (self._authority(a, b) + self._authority(b, a)) / 2

    def _authority(self, centre: Node, page: Node) -> float:
        if not self._graph.parents(page):
            return 0.0
        if centre not in self._authorities:
            self._authorities[centre] = hits(vicinity(self._graph, centre)).authorities
        return self._authorities[centre].get(page, 0.0)


def vicinity(graph: LinkGraph[Node], centre: Node) -> LinkGraph[Node]:
    """The links among a page, its parents and their children, and its children and their parents."""
    pages = dict.fromkeys([centre, *graph.neighbours(centre)])
    pages |= dict.fromkeys(each for parent in graph.parents(centre) for each in graph.children(parent))
    pages |= dict.fromkeys(each for child in graph.children(centre) for each in graph.parents(child))
    graph.afford(_STEP * len(pages))
    edges = ((page, child) for page in pages for child in graph.children(page) if child in pages)
    return LinkGraph(edges, graph.allowance)


class PageSim(Generic[Node]):
    """The PageRank that reaches both pages from the same sources."""

    def __init__(self, graph: LinkGraph[Node]) -> None:
        self._graph = graph
        self._ranks = pagerank(graph)

    def __getitem__(self, pair: tuple[Node, Node]) -> float:
        first, second = map(self._received, pair)
        return sum((min(share, second.get(source, 0.0)) for source, share in first.items()), 0.0)

    def _received(self, page: Node) -> dict[Node, float]:
        received: dict[Node, float] = defaultdict(float)
        for path in paths_to(self._graph, page):
            share = self._ranks.get(path[0], 0.0)
            for passing in path[:-1]:
                share /= len(self._graph.children(passing))
            received[path[0]] += share
        return received


def paths_to(graph: LinkGraph[Node], page: Node) -> Iterator[tuple[Node, ...]]:
    """The simple paths that end at a page, shortest first, from that of the page alone."""
    paths: list[tuple[Node, ...]] = [(page,)]
    yield from paths
    for _ in range(LONGEST_PATH):
        graph.afford(_STEP * sum(len(graph.parents(path[0])) for path in paths))
        paths = [(parent, *path) for path in paths for parent in graph.parents(path[0]) if parent not in path]
        yield from paths


class MatchSim(Generic[Node]):
    """How well the pages that link to one can be matched, one to one, with those that link to the other."""

    def __init__(self, graph: LinkGraph[Node]) -> None:
        self._graph = graph

    def __getitem__(self, pair: tuple[Node, Node]) -> float:
        if pair[0] == pair[1]:
            return float(pair[0] in self._graph.index)
        scores = dict.fromkeys(reversed(self._pairs_behind(pair)), 0.0)
        for _ in range(_MAX_ITERATIONS):
            moved = 0.0
            for each, before in scores.items():
                scores[each] = self._matched(each, scores)
                moved = max(moved, scores[each] - before)
            if moved < _TOLERANCE:
                break
        return scores.get(pair, 0.0)

    def _pairs_behind(self, pair: tuple[Node, Node]) -> list[tuple[Node, Node]]:
        """Those that the pair's score rests on, nearest first, less any whose score is plainly 0 or 1."""
        parents = self._graph.parents
        pairs = [pair] if all(map(parents, pair)) else []
        seen, steps = set(pairs), 0
        for a, b in pairs:  # grows as it is walked
            steps += 10 + len(parents(a)) * len(parents(b))  # a matching costs about ten to set up
            self._graph.afford(_STEP * steps)
            for behind in product(parents(a), parents(b)):
                if behind not in seen and behind[0] != behind[1] and all(map(parents, behind)):
                    seen.add(behind)
                    pairs.append(behind)
        return pairs

    def _matched(self, pair: tuple[Node, Node], scores: dict[tuple[Node, Node], float]) -> float:
        first, second = map(self._graph.parents, pair)
        weights = np.array([[scores.get((a, b), float(a == b)) for b in second] for a in first])
        return float(weights[linear_sum_assignment(weights, maximize=True)].sum() / max(weights.shape))
