"""What scoring found, and what it keeps to find more. All of it can be worked out again from the items."""

from sqlalchemy import BigInteger, Column, Float, Integer, LargeBinary, Table, Text

from aggregator.store.tables.base import Time, belongs_to, metadata

pairs = Table(
    "pairs",
    metadata,
    belongs_to("first", "items", primary_key=True),  # the lower id
    belongs_to("second", "items", primary_key=True, index=True),
    Column("kind", Text, nullable=False),  # a PairKind
    Column("score", Float, nullable=False),
    Column("evidence", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

fingerprints = Table(
    "fingerprints",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    belongs_to("item_id", "items", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

url_rules = Table(
    "url_rules",
    metadata,
    Column("host", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("name", Text, primary_key=True),
)

# Only for recent items.
item_profiles = Table(
    "item_profiles",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("published_at", Time, nullable=False, index=True),
    Column("scored_among", Integer, nullable=False),  # the size of its window then
    Column("profile", LargeBinary, nullable=False),
)

# Kept as long as the item, since they are slow to make.
item_vectors = Table(
    "item_vectors",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("checksum", BigInteger, nullable=False),  # of the model's folder and the text it read
    Column("vector", LargeBinary, nullable=False),
)
