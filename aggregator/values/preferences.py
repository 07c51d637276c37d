"""What each user chooses for themselves."""

from dataclasses import dataclass
from typing import Literal

from aggregator.values import Strictness

Layout = Literal["list", "cards", "lines"]
Theme = Literal["system", "light", "dark"]


@dataclass(frozen=True, slots=True)
class Preferences:
    grouping: bool = True
    strictness: Strictness = Strictness.BALANCED
    resurface: bool = False  # a read story turns unread when another report arrives
    time_zone: str = "UTC"
    oldest_first: bool = False
    layout: Layout = "list"
    theme: Theme = "system"
    mark_on_scroll: bool = False
    briefing_length: int = 30  # in rows
    fold_topics: bool = True
    expire_days: int = 0  # 0: never
