from sqlalchemy import BigInteger, Column, ForeignKey, Integer, Table, Text, UniqueConstraint

from aggregator.store.tables.base import Id, Time, belongs_to, id_column, metadata

mailboxes = Table(
    "mailboxes",
    metadata,
    id_column(),
    belongs_to("user_id", "users", index=True),
    Column("host", Text, nullable=False),
    Column("port", Integer, nullable=False),
    Column("security", Text, nullable=False),
    Column("username", Text, nullable=False),
    Column("password", Text, nullable=False),
    Column("folder", Text, nullable=False),  # on the server
    Column("file_under", Text, nullable=False),  # the folder for new senders' feeds
    Column("uid_validity", BigInteger, nullable=False),
    Column("last_uid", BigInteger, nullable=False),
    Column("next_check_at", Time, nullable=False),
    Column("succeeded_at", Time),
    Column("error", Text),
    Column("failures", Integer, nullable=False, default=0),
    sqlite_autoincrement=True,
)

# A row outlives its feed, so that a sender who was left does not come back with the next letter.
mail_senders = Table(
    "mail_senders",
    metadata,
    id_column(),
    belongs_to("user_id", "users"),
    Column("url", Text, nullable=False),  # of its feed
    Column("mailbox_id", Id, ForeignKey("mailboxes.id", ondelete="SET NULL"), index=True),
    Column("name", Text, nullable=False),
    Column("unsubscribe_url", Text, nullable=False),
    UniqueConstraint("user_id", "url"),
    sqlite_autoincrement=True,
)
