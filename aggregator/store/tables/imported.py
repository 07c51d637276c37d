from sqlalchemy import Column, Index, Table

from aggregator.store.tables.base import Id, belongs_to, metadata

# Entries that came from another reader or a file, and that no poll has brought yet.
imported_entries = Table(
    "imported_entries",
    metadata,
    belongs_to("entry_id", "entries", primary_key=True),
    belongs_to("user_id", "users"),
    Column("link", Id, nullable=False),  # a digest of the item's address
    Index("ix_imported_entries_user_id", "user_id", "link"),
)
