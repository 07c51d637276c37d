"""Searches that a user keeps at hand."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select

from aggregator.errors import InputError, NotFoundError
from aggregator.search.query import tidy_query
from aggregator.store.tables.searches import saved_searches

MAX_NAME_LENGTH = 60
MAX_SAVED_SEARCHES = 200


class SavedSearch(NamedTuple):
    id: int
    name: str
    query: str


_OWN = select(*saved_searches.c[SavedSearch._fields]).filter_by(user_id=bindparam("user"))


def list_saved_searches(db: Connection, user_id: int) -> list[SavedSearch]:
    own = map(SavedSearch._make, db.execute(_OWN, {"user": user_id}))
    return sorted(own, key=lambda saved: saved.name.casefold())


def save_search(db: Connection, user_id: int, query: str, name: str = "") -> None:
    """Saving a query again renames it. With no name, it goes by its text."""
    query = tidy_query(query)
    if not query:
        raise InputError("Type a search before saving it.")
    db.execute(delete(saved_searches).filter_by(user_id=user_id, query=query))
    others = list_saved_searches(db, user_id)
    if len(others) >= MAX_SAVED_SEARCHES:
        raise InputError(f"You can save up to {MAX_SAVED_SEARCHES} searches. Remove one first.")
    name = (tidy_query(name) or query)[:MAX_NAME_LENGTH]
    if taken := next((each for each in others if each.name.casefold() == name.casefold()), None):
        raise InputError(f"“{taken.name}” is already the name of the search {taken.query}. Choose another.")
    db.execute(insert(saved_searches).values(user_id=user_id, name=name, query=query))


def delete_saved_search(db: Connection, user_id: int, search_id: int) -> SavedSearch:
    for saved in list_saved_searches(db, user_id):
        if saved.id == search_id:
            db.execute(delete(saved_searches).filter_by(id=search_id))
            return saved
    raise NotFoundError("You have no such saved search.")
