from sqlalchemy import JSON, Column, Float, Table, Text

from aggregator.store.tables.base import Time, belongs_to, metadata

# The weights that a user set or imported. What is learned from their reading is computed when needed.
interests = Table(
    "interests",
    metadata,
    belongs_to("user_id", "users", primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("weight", Float, nullable=False),
)

# A row is the user's consent to visits.
site_visitors = Table(
    "site_visitors",
    metadata,
    belongs_to("user_id", "users", primary_key=True),
    Column("due_at", Time, nullable=False),
)

# A row is the user's consent to their feeds being suggested to other readers.
contributors = Table("contributors", metadata, belongs_to("user_id", "users", primary_key=True))

# Kept for each user, so that nobody can tell what another's items cite.
# For a feed that other readers suggest, `site` is the feed's whole address.
site_visits = Table(
    "site_visits",
    metadata,
    belongs_to("user_id", "users", primary_key=True),
    Column("site", Text, primary_key=True),
    Column("visited_at", Time, nullable=False),
    Column("findings", JSON, nullable=False),
)
