from sqlalchemy import JSON, Boolean, Column, Table, Text

from aggregator.store.tables.base import Time, id_column, metadata

users = Table(
    "users",
    metadata,
    id_column(),
    Column("name", Text, nullable=False, unique=True),
    Column("is_admin", Boolean, nullable=False),
    Column("password_hash", Text),
    Column("preferences", JSON, nullable=False),
    Column("created_at", Time, nullable=False),
    sqlite_autoincrement=True,
)
