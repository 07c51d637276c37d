"""A topic is the entries that share a `topic_id`. These tables hold what the entries cannot."""

from sqlalchemy import Column, LargeBinary, Table

from aggregator.store.tables.base import Id, Time, belongs_to, id_column, metadata

# Where the id of a topic that was merged away now leads.
topic_redirects = Table(
    "topic_redirects",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    belongs_to("user_id", "users", index=True),
    Column("topic_id", Id, nullable=False, index=True),
)

# A reader's moves. Each concerns the story that its entry is in.
topic_moves = Table(
    "topic_moves",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    belongs_to("entry_id", "entries", index=True),
    Column("from_topic_id", Id, nullable=False),
    Column("to_topic_id", Id),  # null: to stand alone
    Column("made_at", Time, nullable=False),
    sqlite_autoincrement=True,
)

# Only for recent items, and those that wait for a topic. They can be made again.
item_gists = Table(
    "item_gists",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("published_at", Time, nullable=False, index=True),
    Column("gist", LargeBinary, nullable=False),
)
