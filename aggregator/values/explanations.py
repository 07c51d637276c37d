"""What a story's page says of its reports."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Signal:
    name: str
    value: float
    contribution: float


@dataclass(frozen=True, slots=True)
class Explanation:
    sentence: str
    score: float
    item_part: float = 0.0
    link_part: float | None = None
    words: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    signals: tuple[Signal, ...] = ()
    start: float = 0.0  # what the contributions are added to


class Report(NamedTuple):
    title: str
    content: str  # sanitised HTML
