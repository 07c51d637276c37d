"""Episodes' chapters, and how far each user has played them."""

from sqlalchemy import JSON, Column, Integer, Table, Text

from aggregator.store.tables.base import belongs_to, metadata

item_chapters = Table(
    "item_chapters",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("listed", JSON, nullable=False),  # [seconds, title] for each
    Column("url", Text, nullable=False),  # of a file that lists them
)

playback_positions = Table(
    "playback_positions",
    metadata,
    belongs_to("entry_id", "entries", primary_key=True),
    Column("file", Integer, primary_key=True, autoincrement=False),  # its place among the enclosures
    Column("seconds", Integer, nullable=False),
)
