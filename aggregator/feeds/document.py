"""A feed at its two stages: as a format's reader found it, and cleaned."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from aggregator.feeds.identity import Identity, distinct, identify
from aggregator.values import FeedItem


@dataclass
class ParsedFeed:
    title: str = ""
    site_url: str = ""
    icon_url: str = ""
    ttl: timedelta | None = None  # how long the publisher asks readers to wait between polls
    items: tuple[FeedItem, ...] = ()
    built: datetime | None = None  # when the publisher says it last changed
    # Its distinct items. Worked out here, so that the parsing processes do it and not the one that writes.
    identified: list[tuple[FeedItem, Identity]] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.identified = [(item, identify(item, fingerprint)) for item, fingerprint in distinct(self.items)]


@dataclass(frozen=True, slots=True)
class RawText:
    value: str = ""
    is_html: bool = True
    base: str = ""  # the xml:base in force
    base64_type: str = ""  # the media type of what `value` encodes


@dataclass(frozen=True, slots=True)
class RawMedia:
    url: str
    type: str = ""
    length: str = ""
    medium: str = ""
    width: str = ""
    description: str = ""


@dataclass(slots=True)
class RawItem:
    title: RawText = RawText()
    link: str = ""
    guid: str = ""
    guid_is_link: bool = False
    authors: list[str] = field(default_factory=list)
    feed_authors: list[str] = field(default_factory=list)  # in Atom, they stand for an entry that names none
    categories: list[str] = field(default_factory=list)
    source: str = ""  # the publisher, in a feed that collects from many
    published: str = ""
    updated: str = ""
    comments: str = ""
    bodies: list[RawText] = field(default_factory=list)  # the likeliest to be the article first
    caption: str = ""
    media_title: str = ""
    enclosures: list[RawMedia] = field(default_factory=list)
    media: list[RawMedia] = field(default_factory=list)
    thumbnail: str = ""
    chapters: list[tuple[str, str]] = field(default_factory=list)  # each one's start and title
    chapters_url: str = ""


@dataclass(slots=True)
class RawFeed:
    title: RawText = RawText()
    link: str = ""
    icon: str = ""
    built: str = ""
    ttl_minutes: str = ""
    update_period: str = ""
    update_frequency: str = ""
    items: list[RawItem] = field(default_factory=list)


def is_html_type(atom_type: str) -> bool:
    """CDATA is no type, but those who write it mean HTML."""
    return "html" in atom_type or atom_type in ("cdata", "escaped")


def is_file_type(atom_type: str) -> bool:
    return "/" in atom_type and not any(word in atom_type for word in ("text/", "xml", "html"))
