"""What a briefing is made from, and what is kept of it."""

from datetime import datetime
from typing import NamedTuple

LENGTHS = (10, 20, 30, 50)  # in rows
STORIES_LISTED = 12  # on one row


class Report(NamedTuple):
    """An entry, with no more than the ranking needs."""

    id: int
    story_id: int
    topic_id: int
    subscription_id: int
    published: int  # in microseconds, since thousands are read at a time
    is_copy: bool
    centrality: float  # its story's, in its topic
    title: str
    url: str


class Pick(NamedTuple):
    """A topic's place in a briefing."""

    topic_id: int
    story_ids: list[int]  # those that the briefing covers, the fittest to lead first, then the most telling
    outlets: int
    reasons: list[str]  # for its rank, as sentences. They tell of the reader's taste.
    followed: bool
    new_since_read: int | None  # how many of the stories came after all that were read, if any were
    quiet_feed: int | None  # the subscription whose turn it may take


class Edition(NamedTuple):
    """A ranking that holds still while it is read."""

    picks: list[Pick]
    up_to: int  # the newest entry when it was made
    basis: str  # changes with whatever else it was made from
    made_at: datetime
    since: datetime | None  # the time of its oldest story
    is_provisional: bool  # much of it had yet to be grouped
