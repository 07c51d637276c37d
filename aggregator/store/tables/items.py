from sqlalchemy import JSON, Boolean, Column, Index, Integer, LargeBinary, Table, Text

from aggregator.store.tables.base import Id, Time, belongs_to, metadata

# The last id given out for items and for entries.
counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Id, nullable=False),
)

items = Table(
    "items",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    belongs_to("feed_id", "feeds"),
    Column("published_at", Time, nullable=False, index=True),
    Column("arrived_at", Time, nullable=False),
    Column("edited_at", Time),
    # Grows whenever the item needs scoring again, so that a worker can tell its result is stale.
    Column("revision", Integer, nullable=False, default=0),
    Column("scored", Boolean, nullable=False, default=False),
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("image_url", Text, nullable=False),
    Column("comments_url", Text, nullable=False),
    Column("enclosures", JSON(none_as_null=True)),
    Index("ix_items_feed_id", "feed_id", "published_at"),
)

Index("ix_items_unscored", items.c.id, sqlite_where=~items.c.scored)

# Apart from `items`, so that lists read narrow rows.
item_bodies = Table(
    "item_bodies",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("body", LargeBinary, nullable=False),  # zlib over the JSON [content, text, links]
)

item_categories = Table(
    "item_categories",
    metadata,
    belongs_to("item_id", "items", primary_key=True),
    Column("names", Text, nullable=False),  # one on each line
    Column("folded", Text, nullable=False),  # for search: each name's words, between bars
)
