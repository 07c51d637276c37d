"""Servers that asked for fewer requests, and how far each feed's validators are trusted."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "server_holds",
        sa.Column("server", sa.Text(), nullable=False),
        sa.Column("asked_at", sa.BigInteger(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.Column("gap_seconds", sa.Integer(), nullable=False),
        sa.Column("ends_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("server", name="pk_server_holds"),
    )
    op.add_column("feeds", sa.Column("read_whole_at", sa.BigInteger()))
    for name in ("etag_lies", "last_modified_lies"):
        op.add_column("feeds", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
