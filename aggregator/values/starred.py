"""A starred item from a file, and telling it among the items that polls bring."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple, Self

from aggregator.values import FeedItem

MAX_FILE_MEGABYTES = 60


@dataclass(frozen=True, slots=True)
class StarredItem:
    item: FeedItem
    feed_url: str  # or the site's address, or ""
    feed_title: str
    starred_at: datetime | None
    tags: tuple[str, ...]


class Trace(NamedTuple):
    """What every reader keeps of an item. Exports seldom have its guid, and each rewrites its text."""

    link: int  # a digest
    title: str
    second: int | None

    @classmethod
    def of(cls, url: str, title: str, published: datetime | None) -> Self:
        link = url.partition("://")[2].removeprefix("www.").rstrip("/") or title
        digest = int.from_bytes(blake2b(link.encode(), digest_size=8).digest(), signed=True)
        letters = "".join(filter(str.isalnum, title.casefold()))
        return cls(digest, letters, int(published.timestamp()) if published else None)


def same_items(these: Mapping[int, Trace], those: Mapping[int, Trace]) -> dict[int, int]:
    """Pairs of keys, one to one. Some feeds give many items one link, so a link alone is not enough."""
    exact = {trace: key for key, trace in those.items()}
    pairs = {key: exact.pop(trace) for key, trace in these.items() if trace in exact}
    for field in ("title", "second"):
        taken, candidates = set(pairs.values()), _by_unique(those, field)
        for mark, key in _by_unique(these, field).items():
            if key not in pairs and mark in candidates and candidates[mark] not in taken:
                pairs[key] = candidates[mark]
    return pairs


def _by_unique(traces: Mapping[int, Trace], field: str) -> dict[object, int]:
    mark_of = attrgetter("link", field)
    counts = Counter(map(mark_of, traces.values()))
    return {mark: key for key, trace in traces.items() if counts[mark := mark_of(trace)] == 1 and mark[1]}
