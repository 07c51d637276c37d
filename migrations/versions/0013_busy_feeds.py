"""Feeds and folders can be kept out of Unread. At first none is."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("folders", sa.Column("showing", sa.Text()))
    op.add_column("subscriptions", sa.Column("showing", sa.Text()))
    op.add_column(
        "entries", sa.Column("story_aside", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.drop_index("ix_entries_unread_leads", "entries")
    op.create_index(
        "ix_entries_unread_leads",
        "entries",
        ["user_id", "story_at", "story_id"],
        sqlite_where=sa.text("heads = 3 AND story_unread IS 1 AND story_aside = 0"),
        postgresql_where=sa.text("heads = 3 AND story_unread IS true AND NOT story_aside"),
    )
