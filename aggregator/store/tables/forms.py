from sqlalchemy import Boolean, Column, ForeignKey, LargeBinary, Table, Text

from aggregator.store.tables.base import Id, Time, metadata

# Forms that were sent lately, so that one sent again is answered and not carried out.
sent_forms = Table(
    "sent_forms",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("user_id", Id, ForeignKey("users.id", ondelete="CASCADE")),  # known once it is answered
    Column("changed_at", Time, nullable=False),
    Column("answer", LargeBinary),
    Column("is_page", Boolean, nullable=False),  # rather than a redirect
)
