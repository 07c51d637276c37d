"""Items' categories, and what tells a publisher's edit from a change in cleaning."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("sightings", sa.Column("written", sa.BigInteger()))
    op.add_column("sightings", sa.Column("version", sa.Text()))
    op.create_table(
        "item_categories",
        sa.Column("item_id", ID, autoincrement=False, nullable=False),
        sa.Column("names", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["item_id"], ["items.id"], name="fk_item_categories_item_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("item_id", name="pk_item_categories"),
    )
