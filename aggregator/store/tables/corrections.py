"""A correction says that the entries on its two sides are, or are not, one story."""

from sqlalchemy import Boolean, Column, Table

from aggregator.store.tables.base import Time, belongs_to, id_column, metadata

corrections = Table(
    "corrections",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    Column("together", Boolean, nullable=False),
    Column("made_at", Time, nullable=False),
    sqlite_autoincrement=True,
)

corrected_entries = Table(
    "corrected_entries",
    metadata,
    belongs_to("correction_id", "corrections", primary_key=True),
    belongs_to("entry_id", "entries", primary_key=True, index=True),
    Column("on_second_side", Boolean, nullable=False),
)
