"""How a webhook's last call failed, and the name under which an app password works with Fever."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("webhooks", sa.Column("failed_at", sa.BigInteger()))
    op.add_column("webhooks", sa.Column("held_until", sa.BigInteger()))
    op.add_column("webhooks", sa.Column("gone", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("app_passwords", sa.Column("fever_name", sa.Text(), nullable=False, server_default=""))
    op.execute("UPDATE app_passwords SET fever_name = (SELECT name FROM users WHERE users.id = user_id)")
