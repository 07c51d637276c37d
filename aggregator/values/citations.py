"""Values about the pages that items cite, shared by extraction, the link measures and the store."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PlacedLink:
    """A link and where it stands. Sentences are counted from the start of their paragraph."""

    url: str
    anchor: str
    section: int
    paragraph: int
    sentence: int


@dataclass(frozen=True, slots=True)
class FollowedLink:
    """A related link of a page that an item cites, or of one further on."""

    url: str
    anchor: str
    found_on: str


@dataclass(frozen=True, slots=True)
class ItemPage:
    """What was learned from an item's own page."""

    canonical_url: str
    text: str
    links: tuple[PlacedLink, ...]
    deeper: tuple[tuple[FollowedLink, ...], ...] = ()  # by level, from level 2
