"""Values that pass between the parts."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Enclosure:
    url: str
    type: str = ""
    length: int = 0


@dataclass(frozen=True)
class Link:
    url: str
    anchor: str = ""


class Chapter(NamedTuple):
    start: int  # seconds
    title: str


class Written(NamedTuple):
    """An item as its publisher wrote it, before any cleaning."""

    title: str
    bodies: tuple[str, ...]
    details: str  # its other fields, run together


@dataclass(frozen=True)  # with slots, passing it between processes would take twice as long
class FeedItem:
    """One item as a feed gave it, cleaned. Absent text is empty."""

    title: str  # plain text
    url: str = ""
    guid: str = ""
    author: str = ""
    content: str = ""  # sanitised HTML
    text: str = ""  # the content as plain text
    published: datetime | None = None
    enclosures: tuple[Enclosure, ...] = ()
    image_url: str = ""
    comments_url: str = ""
    links: tuple[Link, ...] = ()  # those in the content
    categories: tuple[str, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    chapters_url: str = ""  # of a file that lists them
    written: Written | None = field(default=None, compare=False, repr=False)


class Method(StrEnum):
    PUBLISHED = "published"
    TUNED = "tuned"
    EMBEDDINGS = "embeddings"


class Strictness(StrEnum):
    STRICT = "strict"
    BALANCED = "balanced"
    LOOSE = "loose"


class FeedGrouping(StrEnum):
    """How far one subscription's items may be grouped."""

    FULL = "full"
    COPIES = "copies"
    NEVER = "never"


class Showing(StrEnum):
    """Which of a feed's stories reach Unread. Its own page, and its folder's, list them all."""

    ALWAYS = "always"
    SHARED = "shared"  # those that another source carries too
    NEVER = "never"


class PairKind(StrEnum):
    SAME_ADDRESS = "address"  # one article, by canonical URL
    SAME_TEXT = "text"  # one article, by shingles
    REPORT = "report"  # perhaps two reports of one event
    APART = "apart"  # a guard forbids one story


@dataclass(frozen=True, slots=True)
class Pair:
    """What scoring found about two items; `first` is the lower id."""

    first: int
    second: int
    kind: PairKind
    score: float  # 0 to 1
    evidence: bytes = b""  # the computation behind the score, packed by `grouping`
