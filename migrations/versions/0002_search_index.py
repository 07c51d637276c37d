"""The full-text index, the one table that differs between the two databases."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE item_search USING fts5("
            "title, text, content='', columnsize=0, tokenize='ascii')"
        )
        # Each poll writes a small segment. Merging them less often makes indexing cheaper.
        op.execute(
            "INSERT INTO item_search (item_search, rank) VALUES ('automerge', 16), ('crisismerge', 32)"
        )
    else:
        op.execute("CREATE TABLE item_search (item_id BIGINT PRIMARY KEY, words TSVECTOR NOT NULL)")
        op.execute("CREATE INDEX ix_item_search_words ON item_search USING gin (words)")
