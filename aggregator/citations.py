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
