from sqlalchemy import Column, Table, Text

from aggregator.store.tables.base import Time, metadata

# Work that one holder at a time may do, such as polling a host.
leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, nullable=False),
    Column("expires_at", Time, nullable=False),
)
