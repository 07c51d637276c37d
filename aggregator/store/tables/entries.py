"""An entry is one user's copy of an item. A story is the entries that share a `story_id`."""

from enum import IntEnum

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Float,
    Index,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
    literal_column,
    true,
)

from aggregator.store.tables.base import Id, Time, belongs_to, metadata


class Heads(IntEnum):
    """The widest list in which an entry stands for its story. Each level includes those below."""

    NOTHING = 0
    FEED = 1
    FOLDER = 2
    STORY = 3


entries = Table(
    "entries",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    belongs_to("user_id", "users"),
    belongs_to("subscription_id", "subscriptions"),
    belongs_to("item_id", "items"),
    Column("published_at", Time, nullable=False),
    Column("arrived_at", Time, nullable=False),
    # History from another reader or a file. It is not news, so nothing announces it.
    Column("imported", Boolean, nullable=False, server_default=false()),
    # Set by the reader.
    Column("read_at", Time),
    Column("starred_at", Time),
    Column("muted", Boolean, nullable=False, default=False),  # silences its whole story
    # Set by rules, or on parting from a read story. They concern this entry alone:
    # another source can still bring the story up.
    Column("skipped", Boolean, nullable=False, default=False),
    Column("hidden", Boolean, nullable=False, default=False),
    # Set by grouping.
    Column("linked", Boolean, nullable=False, default=False),  # false while it waits to be placed
    Column("held", Boolean, nullable=False, default=False, server_default=true()),  # in its present story
    Column("story_id", Id, nullable=False, index=True),  # the story's lowest entry id
    Column("centrality", Float, nullable=False, default=0.0),
    Column("is_copy", Boolean, nullable=False, default=False),  # of an earlier entry in the story
    # Set by topics, for a whole story.
    Column("topic_id", Id, nullable=False, server_default="0"),  # at first the entry's own id
    Column("topic_centrality", Float, nullable=False, server_default="0"),
    Column("topic_judged", Boolean, nullable=False, server_default=false()),
    # Derived by `settle`, so that a page of stories is one short index scan.
    Column("story_at", Time, nullable=False),
    Column("story_unread", Boolean, nullable=False),
    Column("story_aside", Boolean, nullable=False, server_default=false()),  # unread, but kept out of Unread
    Column("heads", SmallInteger, nullable=False),
    UniqueConstraint("item_id", "user_id"),
)

entry_tags = Table(
    "entry_tags",
    metadata,
    belongs_to("entry_id", "entries", primary_key=True),
    Column("tag", Text, primary_key=True),
    belongs_to("user_id", "users"),
    Index("ix_entry_tags_user_id", "user_id", "tag"),
)

# A literal, because a planner cannot match a bound value to a partial index.
IS_LEAD = entries.c.heads == literal_column(str(Heads.STORY.value))
IN_UNREAD_STORY = entries.c.story_unread.is_(True)
IN_UNREAD = IS_LEAD & IN_UNREAD_STORY & ~entries.c.story_aside
AWAITS_TOPIC = entries.c.linked & ~entries.c.topic_judged


def owned_by(user_id: int) -> ColumnElement[bool]:
    """For a query with a narrower key: the sum keeps SQLite from scanning all of the user's entries."""
    return entries.c.user_id + 0 == user_id


def _partial_index(name: str, columns: str, where: ColumnElement[bool]) -> None:
    keys = (entries.c[column] for column in columns.split())
    Index(f"ix_entries_{name}", *keys, sqlite_where=where)


Index("ix_entries_user_id", entries.c.user_id, entries.c.id)
Index("ix_entries_by_feed", entries.c.subscription_id, entries.c.story_at, entries.c.story_id)
_partial_index("unread_by_feed", "subscription_id story_at story_id", IN_UNREAD_STORY)
Index("ix_entries_by_topic", entries.c.topic_id, entries.c.story_at, entries.c.story_id)
_partial_index("unread_by_topic", "topic_id story_at story_id", IN_UNREAD_STORY)
_partial_index("awaiting_topic", "user_id story_at", AWAITS_TOPIC)
_partial_index("leads", "user_id story_at story_id", IS_LEAD)
_partial_index("unread_leads", "user_id story_at story_id", IN_UNREAD)
_partial_index("starred", "user_id starred_at", entries.c.starred_at.is_not(None))
_partial_index("read", "user_id read_at story_id", entries.c.read_at.is_not(None))
# Without `linked` as a key, SQLite rates it no better than the index of all a user's entries.
_partial_index("unlinked", "user_id linked id", ~entries.c.linked)
