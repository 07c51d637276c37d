"""What grouping knows of an item."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from aggregator.values import Link

WINDOW = timedelta(hours=72)


@dataclass(frozen=True, slots=True)
class Document:
    id: int
    source: str  # names the feed; only ever compared for equality
    published: datetime
    title: str
    text: str  # plain: a summary, or the whole article
    url: str
    links: tuple[tuple[Link, ...], ...] = ()  # related links by level, from level 1
    canonical_url: str = ""  # as the fetched page declares it
