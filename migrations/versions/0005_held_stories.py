"""Entries are held in the stories that they were shown in, and the last week is grouped again."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("entries", sa.Column("held", sa.Boolean(), nullable=False, server_default=sa.true()))
    since = int(time.time() - 7 * 24 * 3600) * 1_000_000
    items = sa.table("items", sa.column("published_at", sa.BigInteger), sa.column("scored"))
    op.execute(items.update().where(items.c.published_at >= since).values(scored=sa.false()))
    entries = sa.table(
        "entries", sa.column("published_at", sa.BigInteger), sa.column("linked"), sa.column("held")
    )
    unplaced = (entries.c.published_at >= since) | (entries.c.linked == sa.false())
    op.execute(entries.update().where(unplaced).values(held=sa.false()))
