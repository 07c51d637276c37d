from sqlalchemy import JSON, Boolean, Column, Table, Text

from aggregator.store.tables.base import Time, belongs_to, id_column, metadata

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

# Tokens and app passwords are long and random, so a plain SHA-256 digest protects them.
sessions = Table(
    "sessions",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("browser", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("created_at", Time, nullable=False),
    Column("used_at", Time, nullable=False),
    sqlite_autoincrement=True,
)

app_passwords = Table(
    "app_passwords",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    Column("name", Text, nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    Column("fever_digest", Text, nullable=False, unique=True),
    Column("fever_name", Text, nullable=False),  # the user's name as it is hashed in that digest
    Column("every_item", Boolean, nullable=False),
    Column("created_at", Time, nullable=False),
    Column("used_at", Time),
    sqlite_autoincrement=True,
)

signing_keys = Table("signing_keys", metadata, id_column(), Column("secret", Text, nullable=False))
