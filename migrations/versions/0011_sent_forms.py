"""Forms that were sent lately, and their answers."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "sent_forms",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite")),
        sa.Column("changed_at", sa.BigInteger(), nullable=False),
        sa.Column("answer", sa.LargeBinary()),
        sa.Column("is_page", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_sent_forms"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_sent_forms_user_id", ondelete="CASCADE"),
    )
