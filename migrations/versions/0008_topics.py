"""Topics. Each stored story begins as a topic of its own, and waits for the grouping worker."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("entries", sa.Column("topic_id", ID, nullable=False, server_default="0"))
    op.add_column("entries", sa.Column("topic_centrality", sa.Float(), nullable=False, server_default="0"))
    op.add_column(
        "entries", sa.Column("topic_judged", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.execute("UPDATE entries SET topic_id = story_id")
    op.create_index("ix_entries_by_topic", "entries", ["topic_id", "story_at", "story_id"])
    op.create_index(
        "ix_entries_unread_by_topic",
        "entries",
        ["topic_id", "story_at", "story_id"],
        sqlite_where=sa.text("story_unread IS 1"),
        postgresql_where=sa.text("story_unread IS true"),
    )
    op.create_index(
        "ix_entries_awaiting_topic",
        "entries",
        ["user_id", "story_at"],
        sqlite_where=sa.text("linked = 1 AND topic_judged = 0"),
        postgresql_where=sa.text("linked AND NOT topic_judged"),
    )
    op.create_table(
        "topic_redirects",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        _owner("topic_redirects", "user_id", "users"),
        sa.Column("topic_id", ID, nullable=False, index=True),
        sa.PrimaryKeyConstraint("id", name="pk_topic_redirects"),
    )
    op.create_table(
        "topic_moves",
        sa.Column("id", ID, nullable=False),
        _owner("topic_moves", "user_id", "users"),
        _owner("topic_moves", "entry_id", "entries"),
        sa.Column("from_topic_id", ID, nullable=False),
        sa.Column("to_topic_id", ID),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_topic_moves"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "item_gists",
        _owner("item_gists", "item_id", "items", index=False),
        sa.Column("published_at", sa.BigInteger(), nullable=False, index=True),
        sa.Column("gist", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("item_id", name="pk_item_gists"),
    )


def _owner(table: str, column: str, parent: str, *, index: bool = True) -> sa.Column[int]:
    key = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, ID, key, autoincrement=False, nullable=False, index=index)
