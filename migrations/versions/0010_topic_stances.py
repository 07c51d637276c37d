"""Following and muting topics."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    user = sa.ForeignKey("users.id", name="fk_topic_stances_user_id", ondelete="CASCADE")
    op.create_table(
        "topic_stances",
        sa.Column("topic_id", ID, autoincrement=False, nullable=False),
        sa.Column("user_id", ID, user, nullable=False, index=True),
        sa.Column("stance", sa.Text(), nullable=False),
        sa.Column("taken_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("topic_id", name="pk_topic_stances"),
    )
    entry = sa.ForeignKey("entries.id", name="fk_muted_with_topic_entry_id", ondelete="CASCADE")
    op.create_table(
        "muted_with_topic",
        sa.Column("entry_id", ID, entry, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("entry_id", name="pk_muted_with_topic"),
    )
