"""The briefing that each user is reading, for all feeds or for a folder."""

from sqlalchemy import JSON, Boolean, Column, Table, Text, false

from aggregator.store.tables.base import Id, Time, belongs_to, metadata

briefings = Table(
    "briefings",
    metadata,
    belongs_to("user_id", "users", primary_key=True),
    Column("folder_id", Id, primary_key=True, autoincrement=False),  # 0 for all feeds
    Column("made_at", Time, nullable=False),
    Column("since", Time),
    Column("up_to", Id, nullable=False),
    Column("basis", Text, nullable=False),
    Column("picks", JSON, nullable=False),
    Column("is_provisional", Boolean, nullable=False, server_default=false()),
)
