"""What the store tells the topic method, and what a reader can decide about a topic."""

from enum import StrEnum
from typing import NamedTuple


class Stance(StrEnum):
    FOLLOWED = "followed"
    MUTED = "muted"


class Member(NamedTuple):
    """An item, as one of a user's stories holds it."""

    item_id: int
    story_id: int
    topic_id: int
    source: int  # names the feed
    published: int  # in microseconds, since thousands are read for every poll
    centrality: float  # its story's, in its topic
    gist: bytes | None  # None if it must be made again
