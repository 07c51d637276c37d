"""Every row of a database, read by none of the code under test."""

import json

from sqlalchemy import NullPool, create_engine, inspect

from tests.release.faces import losses

# What can be worked out or fetched again, and so a migration may rewrite. All else must survive.
_DERIVED_TABLES = (
    *("alembic_version", "leases", "item_search", "item_addresses", "citations"),
    *("pairs", "fingerprints", "url_rules", "item_profiles", "item_vectors"),
    *("item_pages", "page_cache", "page_pauses", "page_requests", "site_visits"),
)
_DERIVED_COLUMNS = {
    "items": {"revision", "scored"},
    "entries": {"linked", "centrality", "is_copy", "story_at", "story_unread", "heads"},
    "subscriptions": {"unread_in_feed", "unread_in_folder", "unread_overall"},
}


def read_tables(url):
    """Each table's rows, in the order of its key."""
    with create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool).connect() as db:
        schema = inspect(db)
        names = [name for name in schema.get_table_names() if not name.startswith(_DERIVED_TABLES)]
        tables = {}
        for name in names:
            order = ", ".join(f'"{each}"' for each in schema.get_pk_constraint(name)["constrained_columns"])
            rows = db.exec_driver_sql(f'SELECT * FROM "{name}" ORDER BY {order or 1}').mappings()
            derived = _DERIVED_COLUMNS.get(name, ())
            tables[name] = [{key: _decoded(row[key]) for key in row if key not in derived} for row in rows]
        return tables


def lost_rows(old, new):
    """A migration may add tables, rows, columns and keys of JSON objects."""
    lost = [f"the table {name} is gone" for name in old if name not in new]
    for name in old.keys() & new.keys():
        for row in old[name]:
            nearest = (losses(row, other, name) for other in new[name])
            lost += min(nearest, key=len, default=[f"{name} has lost {row}"])
    return lost


def _decoded(value):
    """SQLite keeps JSON as text."""
    return json.loads(value) if isinstance(value, str) and value.startswith('{"') else value
