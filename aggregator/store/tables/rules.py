from sqlalchemy import Boolean, Column, ForeignKey, Table, Text

from aggregator.store.tables.base import Id, belongs_to, id_column, metadata

rules = Table(
    "rules",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    Column("field", Text, nullable=False),
    Column("pattern", Text, nullable=False),
    Column("is_regex", Boolean, nullable=False),
    Column("negated", Boolean, nullable=False),
    Column("subscription_id", Id, ForeignKey("subscriptions.id", ondelete="CASCADE")),  # null: every feed
    Column("action", Text, nullable=False),
    Column("tag", Text, nullable=False),
    Column("destination_id", Id),  # in `webhooks`, for a rule that sends
    Column("problem", Text, nullable=False),  # why it was switched off; empty while it runs
    sqlite_autoincrement=True,
)
