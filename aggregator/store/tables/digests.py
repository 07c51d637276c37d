from sqlalchemy import JSON, Column, Integer, LargeBinary, Table, Text

from aggregator.store.tables.base import Id, Time, belongs_to, metadata

digests = Table(
    "digests",
    metadata,
    belongs_to("user_id", "users", primary_key=True),
    Column("plan", JSON, nullable=False),
    Column("confirmed_address", Text, nullable=False),
    Column("due_at", Time),  # null while it is switched off
    Column("served_at", Time),  # when the schedule last had its turn
    Column("sent_at", Time),
    Column("seen_up_to", Id, nullable=False),  # entries up to this one were sent or counted
    Column("problem", Text, nullable=False),
    Column("requests", JSON, nullable=False),  # when tests and confirmations were last asked for
)

# Entries of stories that were mailed. Stories merge and split, so they cannot be remembered by id.
digest_entries = Table("digest_entries", metadata, belongs_to("entry_id", "entries", primary_key=True))

# A digest that the mail server has not yet accepted.
digest_outbox = Table(
    "digest_outbox",
    metadata,
    belongs_to("user_id", "users", primary_key=True),
    Column("recipient", Text, nullable=False),
    Column("message", LargeBinary, nullable=False),
    Column("entry_ids", JSON, nullable=False),
    Column("up_to", Id, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("retry_at", Time, nullable=False),
)
