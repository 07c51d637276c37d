"""A subscription's selectors, and the full text that they cut."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    feed = sa.ForeignKey("subscriptions.id", name="fk_page_selectors_subscription_id", ondelete="CASCADE")
    op.create_table(
        "page_selectors",
        sa.Column("subscription_id", ID, feed, autoincrement=False, nullable=False),
        sa.Column("to_keep", sa.Text(), nullable=False),
        sa.Column("to_drop", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("subscription_id", name="pk_page_selectors"),
    )
    entry = sa.ForeignKey("entries.id", name="fk_selected_texts_entry_id", ondelete="CASCADE")
    op.create_table(
        "selected_texts",
        sa.Column("entry_id", ID, entry, autoincrement=False, nullable=False),
        sa.Column("is_stale", sa.Boolean(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("entry_id", name="pk_selected_texts"),
    )
