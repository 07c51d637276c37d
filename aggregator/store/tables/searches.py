from sqlalchemy import Column, Table, Text, UniqueConstraint

from aggregator.store.tables.base import belongs_to, id_column, metadata

saved_searches = Table(
    "saved_searches",
    metadata,
    id_column(),
    belongs_to("user_id", "users"),
    Column("name", Text, nullable=False),
    Column("query", Text, nullable=False),
    UniqueConstraint("user_id", "query"),
    sqlite_autoincrement=True,
)
