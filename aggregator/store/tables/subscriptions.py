from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text, UniqueConstraint, false, func

from aggregator.store.tables.base import Id, Time, belongs_to, id_column, metadata
from aggregator.values import FeedGrouping

folders = Table(
    "folders",
    metadata,
    id_column(),
    belongs_to("user_id", "users"),
    Column("name", Text, nullable=False),
    Column("showing", Text),
    UniqueConstraint("user_id", "name"),
    sqlite_autoincrement=True,
)

subscriptions = Table(
    "subscriptions",
    metadata,
    id_column(),
    belongs_to("user_id", "users"),
    belongs_to("feed_id", "feeds", index=True),
    Column("folder_id", Id, ForeignKey("folders.id", ondelete="SET NULL")),
    Column("title", Text, nullable=False, default=""),  # empty: the feed's own
    Column("paused", Boolean, nullable=False, default=False),
    Column("grouping", Text, nullable=False, default=FeedGrouping.FULL.value),
    Column("preferred", Boolean, nullable=False, default=False),
    Column("full_text", Boolean, nullable=False, default=False),
    Column("showing", Text),  # null: as its folder
    Column("private", Boolean, nullable=False, server_default=false()),  # never suggested to others
    # Unsubscribed, and kept only for its rules and its starred or tagged entries.
    Column("removed", Boolean, nullable=False, default=False),
    Column("created_at", Time, nullable=False),
    # Unread stories that this subscription's entries head, kept by `settle`.
    Column("unread_in_feed", Integer, nullable=False, default=0),
    Column("unread_in_folder", Integer, nullable=False, default=0),
    Column("unread_overall", Integer, nullable=False, default=0),
    UniqueConstraint("user_id", "feed_id"),
    sqlite_autoincrement=True,
)

# A subscription's `Showing`, or null if the user has chosen none. It needs an outer join to `folders`.
SHOWING = func.coalesce(subscriptions.c.showing, folders.c.showing)
