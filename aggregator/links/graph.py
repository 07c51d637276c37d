"""A directed graph of pages as a sparse matrix, and similarities between its nodes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from scipy.sparse import csr_array

from aggregator.errors import InputError

Node = TypeVar("Node", bound=Hashable)


class GraphTooLargeError(InputError):
    pass


class LinkGraph(Generic[Node]):
    """`links[i, j]` is 1 where node i links to node j. Self-links are left out.

    `allowance` is the most multiplications that one round of a measure may take.
    """

    def __init__(self, edges: Iterable[tuple[Node, Node]], allowance: int = 20_000_000) -> None:
        self.edges = list(dict.fromkeys((a, b) for a, b in edges if a != b))
        self.allowance = allowance
        index: dict[Node, int] = {}
        numbered = [(index.setdefault(a, len(index)), index.setdefault(b, len(index))) for a, b in self.edges]
        sources, targets = np.array(numbered, dtype=np.int32).reshape(-1, 2).T
        self.index = index
        self.links = csr_array((np.ones(len(numbered)), (sources, targets)), shape=(len(index), len(index)))
        self._parents: dict[Node, list[Node]] = defaultdict(list)
        self._children: dict[Node, list[Node]] = defaultdict(list)
        for source, target in self.edges:
            self._parents[target].append(source)
            self._children[source].append(target)

    def parents(self, node: Node) -> list[Node]:
        return self._parents.get(node, [])

    def children(self, node: Node) -> list[Node]:
        return self._children.get(node, [])

    def neighbours(self, node: Node) -> list[Node]:
        return list(dict.fromkeys(self.parents(node) + self.children(node)))

    def afford(self, multiplications: float) -> None:
        """Asked before the work is done, so that a refusal is quick."""
        if multiplications > self.allowance:
            raise GraphTooLargeError(
                f"{len(self.edges):,} links among {len(self.index):,} pages are too many for this measure."
            )


@dataclass(frozen=True, slots=True)
class Similarities(Generic[Node]):
    """Scores from 0 to 1, looked up as `similarities[a, b]`. A node outside the graph scores 0."""

    index: Mapping[Node, int]
    matrix: csr_array

    def __getitem__(self, pair: tuple[Node, Node]) -> float:
        first, second = (self.index.get(node) for node in pair)
        return 0.0 if first is None or second is None else float(self.matrix[first, second])
