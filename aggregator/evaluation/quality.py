"""How well a grouping agrees with labels, counted over pairs of items."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Quality:
    precision: float
    recall: float
    unrelated: float | None  # the share of grouped pairs that do not even share a subject

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(labels).values())


def quality(groups: Sequence[Sequence[int]], stories: Sequence[str], subjects: Sequence[str] = ()) -> Quality:
    """`groups` hold positions in `stories` and `subjects`."""
    grouped = sum(len(group) * (len(group) - 1) // 2 for group in groups)
    wanted = _pairs(stories[member] for group in groups for member in group)

    def agreeing(labels: Sequence[str]) -> int:
        return sum(_pairs(labels[member] for member in group) for group in groups if len(group) > 1)

    right = agreeing(stories)
    return Quality(
        precision=right / grouped if grouped else 1.0,
        recall=right / wanted if wanted else 1.0,
        unrelated=(grouped - agreeing(subjects)) / max(grouped, 1) if subjects else None,
    )
