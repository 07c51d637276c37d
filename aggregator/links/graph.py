"""A directed graph of pages as a sparse matrix, and similarities between its nodes."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from scipy.sparse import csr_array

Node = TypeVar("Node", bound=Hashable)


class LinkGraph(Generic[Node]):
    """`links[i, j]` is 1 where node i links to node j. Self-links are left out."""

    def __init__(self, edges: Iterable[tuple[Node, Node]]) -> None:
        index: dict[Node, int] = {}
        numbered = {
            (index.setdefault(a, len(index)), index.setdefault(b, len(index))) for a, b in edges if a != b
        }
        sources, targets = np.array(list(numbered), dtype=np.int32).reshape(-1, 2).T
        self.index = index
        self.links = csr_array((np.ones(len(numbered)), (sources, targets)), shape=(len(index), len(index)))


@dataclass(frozen=True, slots=True)
class Similarities(Generic[Node]):
    """Scores from 0 to 1, looked up as `similarities[a, b]`. A node outside the graph scores 0."""

    index: Mapping[Node, int]
    matrix: csr_array

    def __getitem__(self, pair: tuple[Node, Node]) -> float:
        first, second = (self.index.get(node) for node in pair)
        return 0.0 if first is None or second is None else float(self.matrix[first, second])
