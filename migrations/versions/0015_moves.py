"""Accounts brought in from other readers, and a mark on imported entries."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("entries", sa.Column("imported", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "moves",
        sa.Column("id", _ID, nullable=False),
        sa.Column("user_id", _ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("feeds_listed", sa.Integer(), nullable=False),
        sa.Column("feeds_done", sa.Integer(), nullable=False),
        sa.Column("added", sa.Integer(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("changed_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_moves"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_moves_user_id", ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_moves_user_id", "moves", ["user_id"])
    op.create_table(
        "moved_feeds",
        *_key_within_a_move("moved_feeds"),
        sa.Column("subscription_id", _ID),
        sa.Column("held", sa.Boolean(), nullable=False),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.Column("seen_until", sa.BigInteger()),
        sa.ForeignKeyConstraint(
            ["subscription_id"],
            ["subscriptions.id"],
            name="fk_moved_feeds_subscription_id",
            ondelete="SET NULL",
        ),
    )
    op.create_index("ix_moved_feeds_subscription_id", "moved_feeds", ["subscription_id"])
    op.create_table(
        "moved_items",
        *_key_within_a_move("moved_items"),
        sa.Column("entry_id", _ID, nullable=False),
        sa.Column("is_read", sa.Boolean(), nullable=False),
        sa.Column("is_starred", sa.Boolean(), nullable=False),
        sa.Column("labels", sa.JSON(), nullable=False),
    )


def _key_within_a_move(table: str) -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("move_id", _ID, nullable=False, autoincrement=False),
        sa.Column("key", _ID, nullable=False, autoincrement=False),
        sa.PrimaryKeyConstraint("move_id", "key", name=f"pk_{table}"),
        sa.ForeignKeyConstraint(["move_id"], ["moves.id"], name=f"fk_{table}_move_id", ondelete="CASCADE"),
    ]
