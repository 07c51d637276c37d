"""Full text that is cut from its page with a reader's own selectors, and so is not shared."""

from sqlalchemy import Boolean, Column, LargeBinary, Table, Text

from aggregator.store.tables.base import belongs_to, metadata

page_selectors = Table(
    "page_selectors",
    metadata,
    belongs_to("subscription_id", "subscriptions", primary_key=True),
    Column("to_keep", Text, nullable=False),
    Column("to_drop", Text, nullable=False),
)

selected_texts = Table(
    "selected_texts",
    metadata,
    belongs_to("entry_id", "entries", primary_key=True),
    Column("is_stale", Boolean, nullable=False),  # the selectors have changed since
    Column("body", LargeBinary, nullable=False),  # zlib over sanitised HTML
)
