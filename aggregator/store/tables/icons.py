from sqlalchemy import Column, LargeBinary, Table, Text

from aggregator.store.tables.base import Time, belongs_to, metadata

feed_icons = Table(
    "feed_icons",
    metadata,
    belongs_to("feed_id", "feeds", primary_key=True),
    Column("next_check_at", Time, nullable=False),
    Column("media_type", Text),  # null: none was found
    Column("image", LargeBinary),
)
