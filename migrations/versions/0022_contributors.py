"""Consent to suggesting one's feeds to other readers, and feeds marked private. At first there is none."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    user = sa.ForeignKey("users.id", name="fk_contributors_user_id", ondelete="CASCADE")
    op.create_table(
        "contributors",
        sa.Column("user_id", ID, user, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("user_id", name="pk_contributors"),
    )
    op.add_column(
        "subscriptions", sa.Column("private", sa.Boolean(), nullable=False, server_default=sa.false())
    )
