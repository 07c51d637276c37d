"""Mailboxes, and the senders of their newsletters."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    texts = ("security", "username", "password", "folder", "file_under")
    op.create_table(
        "mailboxes",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, _user("mailboxes"), autoincrement=False, nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("port", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        sa.Column("uid_validity", sa.BigInteger(), nullable=False),
        sa.Column("last_uid", sa.BigInteger(), nullable=False),
        sa.Column("next_check_at", sa.BigInteger(), nullable=False),
        sa.Column("succeeded_at", sa.BigInteger()),
        sa.Column("error", sa.Text()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_mailboxes"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_mailboxes_user_id", "mailboxes", ["user_id"])
    mailbox = sa.ForeignKey("mailboxes.id", name="fk_mail_senders_mailbox_id", ondelete="SET NULL")
    op.create_table(
        "mail_senders",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, _user("mail_senders"), autoincrement=False, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("mailbox_id", ID, mailbox),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("unsubscribe_url", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_mail_senders"),
        sa.UniqueConstraint("user_id", "url", name="uq_mail_senders_user_id_url"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_mail_senders_mailbox_id", "mail_senders", ["mailbox_id"])


def _user(table: str) -> sa.ForeignKey:
    return sa.ForeignKey("users.id", name=f"fk_{table}_user_id", ondelete="CASCADE")
