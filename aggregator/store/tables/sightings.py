from sqlalchemy import BigInteger, Column, Table, Text

from aggregator.store.tables.base import Id, Time, belongs_to, id_column, metadata

# What identifies each item that a feed has listed. A row outlives its item, so that a pruned item
# which the feed still lists is not taken for a new one.
sightings = Table(
    "sightings",
    metadata,
    id_column(),
    belongs_to("feed_id", "feeds", index=True),
    Column("item_id", Id),  # no foreign key: ids are never reused
    # Hashes of the item's fields, and its date in seconds; 0 where it has none.
    Column("guid", BigInteger, nullable=False),
    Column("link", BigInteger, nullable=False),
    Column("title", BigInteger, nullable=False),
    Column("date", BigInteger, nullable=False),
    Column("text", BigInteger, nullable=False),
    Column("revision", BigInteger, nullable=False),  # a hash of the item as cleaned
    Column("written", BigInteger),  # a hash of the item as published
    Column("version", Text),  # of the program that cleaned it
    Column("left_at", Time),  # since when the feed has not listed it
)
