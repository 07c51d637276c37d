"""Read-later services and notifications, which share the webhooks' queue."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("webhooks", sa.Column("kind", sa.Text(), nullable=False, server_default="webhook"))
    op.add_column("webhooks", sa.Column("options", sa.JSON()))
    op.add_column("rules", sa.Column("destination_id", _ID))
    op.create_table(
        "webhook_picks",
        sa.Column("webhook_id", _ID, nullable=False),
        sa.Column("entry_id", _ID, nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("webhook_id", "entry_id", "reason", name="pk_webhook_picks"),
        sa.ForeignKeyConstraint(
            ["webhook_id"], ["webhooks.id"], name="fk_webhook_picks_webhook_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["entry_id"], ["entries.id"], name="fk_webhook_picks_entry_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_webhook_picks_entry_id", "webhook_picks", ["entry_id"])
