from sqlalchemy import Column, Table, Text, UniqueConstraint

from aggregator.store.tables.base import belongs_to, metadata

# Who a user is to an OpenID Connect provider.
identities = Table(
    "identities",
    metadata,
    belongs_to("user_id", "users", primary_key=True),
    Column("issuer", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("name", Text, nullable=False),  # only for showing: a provider may let people change it
    UniqueConstraint("issuer", "subject"),
)
