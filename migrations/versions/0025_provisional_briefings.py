"""Whether a briefing was made before its stories were grouped."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.add_column(
        "briefings", sa.Column("is_provisional", sa.Boolean(), nullable=False, server_default=sa.false())
    )
