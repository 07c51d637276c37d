"""Published feeds and webhooks can go by topic. Those that exist go on by story."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    for table in ("output_feeds", "webhooks"):
        op.add_column(table, sa.Column("by_topic", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column(
        "output_entries", sa.Column("post_key", sa.BigInteger().with_variant(sa.Integer(), "sqlite"))
    )
