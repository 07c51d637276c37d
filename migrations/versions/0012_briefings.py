"""The briefing that is being read is kept, so that its rows hold still."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "briefings",
        sa.Column("user_id", _ID, nullable=False),
        sa.Column("folder_id", _ID, autoincrement=False, nullable=False),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.Column("since", sa.BigInteger()),
        sa.Column("up_to", _ID, nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("picks", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_briefings_user_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("user_id", "folder_id", name="pk_briefings"),
    )
