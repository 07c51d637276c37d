"""The topics that a user follows or has muted."""

from sqlalchemy import Column, Table, Text

from aggregator.store.tables.base import Id, Time, belongs_to, metadata

topic_stances = Table(
    "topic_stances",
    metadata,
    Column("topic_id", Id, primary_key=True, autoincrement=False),
    belongs_to("user_id", "users", index=True),
    Column("stance", Text, nullable=False),
    Column("taken_at", Time, nullable=False),
)

# The entries that are muted only because their topic is, so that unmuting it spares a story's own mute.
muted_with_topic = Table("muted_with_topic", metadata, belongs_to("entry_id", "entries", primary_key=True))
