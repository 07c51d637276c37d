"""Episodes' chapters, and how far each user has played them."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    item = sa.ForeignKey("items.id", name="fk_item_chapters_item_id", ondelete="CASCADE")
    op.create_table(
        "item_chapters",
        sa.Column("item_id", ID, item, autoincrement=False, nullable=False),
        sa.Column("listed", sa.JSON(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("item_id", name="pk_item_chapters"),
    )
    entry = sa.ForeignKey("entries.id", name="fk_playback_positions_entry_id", ondelete="CASCADE")
    op.create_table(
        "playback_positions",
        sa.Column("entry_id", ID, entry, autoincrement=False, nullable=False),
        sa.Column("file", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seconds", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("entry_id", "file", name="pk_playback_positions"),
    )
