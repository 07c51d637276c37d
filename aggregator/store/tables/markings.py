"""What a user's latest markings changed, so that they can be undone."""

from sqlalchemy import JSON, Column, Table

from aggregator.store.tables.base import Time, belongs_to, metadata

markings = Table(
    "markings",
    metadata,
    belongs_to("user_id", "users", primary_key=True),
    Column("marked_at", Time, primary_key=True),
    Column("changes", JSON, nullable=False),  # lists of: a column of entries, before, after, entry ids
)
