"""Which of several topics prevails."""

from collections.abc import Iterable, Mapping


def largest(topic_ids: Iterable[int], sizes: Mapping[int, int]) -> int:
    """So that the fewest items move, and the id that most links name survives. Of equals, the oldest."""
    return min(topic_ids, key=lambda key: (-sizes[key], key))
