"""Fetched pages and the link graph. Addresses are 64-bit hashes; the URLs stay in the items' bodies."""

from sqlalchemy import BigInteger, Column, Date, Index, Integer, LargeBinary, Table

from aggregator.store.tables.base import Id, Time, belongs_to, metadata

# An item is in the link graph once it has a row here.
item_addresses = Table(
    "item_addresses",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("address", BigInteger, index=True),
    Column("canonical", BigInteger),
    Column("edited_at", Time),  # the item's, when its links were read
)

_HAS_CANONICAL = item_addresses.c.canonical.is_not(None)
Index(
    "ix_item_addresses_canonical",
    item_addresses.c.canonical,
    sqlite_where=_HAS_CANONICAL,
)

citations = Table(
    "citations",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("target", BigInteger, primary_key=True, autoincrement=False, index=True),
    sqlite_with_rowid=False,
)

# In this table and the next, a row without a body records a failure.
item_pages = Table(
    "item_pages",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("tried_at", Time, nullable=False),
    Column("body", LargeBinary),  # zlib over an ItemPage as JSON
)

item_full_texts = Table(
    "item_full_texts",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("tried_at", Time, nullable=False),
    Column("body", LargeBinary),  # zlib over sanitised HTML
)

page_cache = Table(
    "page_cache",
    metadata,
    Column("key", Id, primary_key=True, autoincrement=False),
    Column("expires_at", Time, nullable=False, index=True),
    Column("body", LargeBinary, nullable=False),  # zlib
)

# Sites that ask for a pause between requests.
page_pauses = Table(
    "page_pauses",
    metadata,
    Column("site", Id, primary_key=True, autoincrement=False),
    Column("until", Time, nullable=False),
)

page_requests = Table(
    "page_requests",
    metadata,
    Column("day", Date, primary_key=True),
    Column("made", Integer, nullable=False),
)
