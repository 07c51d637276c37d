from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Table, Text, false

from aggregator.store.tables.base import Id, Time, belongs_to, id_column, metadata

# One for each account that a user has brought in from another reader. It holds no password.
moves = Table(
    "moves",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    Column("kind", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("account", Text, nullable=False),  # the user's name there
    Column("by_key", Boolean, nullable=False, server_default=false()),  # how the latest run signed in
    Column("feeds_listed", Integer, nullable=False, default=0),
    Column("feeds_done", Integer, nullable=False, default=0),
    Column("added", Integer, nullable=False, default=0),  # items, by the latest run
    Column("finished", Boolean, nullable=False, default=False),
    Column("problem", Text, nullable=False, default=""),
    Column("notes", JSON, nullable=False),
    Column("changed_at", Time, nullable=False),
    sqlite_autoincrement=True,
)

# These rows outlive what they brought, so that a later run does not bring back what the user removed.
moved_feeds = Table(
    "moved_feeds",
    metadata,
    belongs_to("move_id", "moves", primary_key=True),
    Column("key", Id, primary_key=True, autoincrement=False),  # a digest of its address there
    Column("subscription_id", Id, ForeignKey("subscriptions.id", ondelete="SET NULL"), index=True),
    Column("held", Boolean, nullable=False),  # paused only until its history is in
    Column("done", Boolean, nullable=False, default=False),  # in the latest run
    # The other reader had seen all that was published before this. Cleared by the first poll.
    Column("seen_until", Time),
)

moved_items = Table(
    "moved_items",
    metadata,
    belongs_to("move_id", "moves", primary_key=True),
    Column("key", Id, primary_key=True, autoincrement=False),  # a digest of its id there
    Column("entry_id", Id, nullable=False),  # no foreign key: ids are never reused
    # As it was there.
    Column("is_read", Boolean, nullable=False),
    Column("is_starred", Boolean, nullable=False),
    Column("labels", JSON, nullable=False),
)
