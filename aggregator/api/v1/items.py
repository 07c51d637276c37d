"""Items, and their stars and tags."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from aggregator.api.credentials import AppUser
from aggregator.api.dependencies import AppDatabase
from aggregator.api.v1.shapes import FullItem, Input, Item, Name, Shape
from aggregator.clock import utc_now
from aggregator.store.batches import MAX_ID
from aggregator.store.database import Connection
from aggregator.store.fresh import entry_ids_after
from aggregator.store.item_pages import full_texts
from aggregator.store.items import load_bodies
from aggregator.store.marks import star_entries, unstar_entries
from aggregator.store.stories import Entry, get_entry, load_entries
from aggregator.store.tags import add_tag, remove_tag, tags_of

router = APIRouter(prefix="/items", tags=["Items"])


class Items(Shape):
    items: list[FullItem]


class ItemChange(Input):
    """What is left out stays as it is. Being read belongs to the story."""

    starred: bool | None = None
    tags: Annotated[list[Name], Field(max_length=100)] | None = None
    """Replaces its tags."""


@router.get("")
def list_items(
    user: AppUser,
    database: AppDatabase,
    after: Annotated[int, Query(ge=0, le=MAX_ID, description="The id of the last item that you have.")] = 0,
    limit: Annotated[int, Query(ge=1, le=200, description="Up to 200.")] = 50,
) -> Items:
    """Every item, in order of arrival. The list is empty when you have them all."""
    with database.read() as db:
        entries = load_entries(db, user.id, entry_ids_after(db, user.id, after, limit))
        return Items(items=_in_full(db, user.id, entries))


@router.get("/{item_id}")
def get_item(user: AppUser, database: AppDatabase, item_id: int) -> FullItem:
    """One item."""
    with database.read() as db:
        return _in_full(db, user.id, [get_entry(db, user.id, item_id)])[0]


@router.patch("/{item_id}")
def change_item(user: AppUser, database: AppDatabase, item_id: int, change: ItemChange) -> FullItem:
    """Star or tag an item."""
    with database.write() as db:
        get_entry(db, user.id, item_id)
        if change.starred:
            star_entries(db, user.id, [item_id], utc_now())
        elif change.starred is not None:
            unstar_entries(db, user.id, [item_id])
        if change.tags is not None:
            for name in tags_of(db, user.id, [item_id]).get(item_id, []):
                remove_tag(db, user.id, [item_id], name)
            for name in change.tags:
                add_tag(db, user.id, [item_id], name)
    return get_item(user, database, item_id)


def _in_full(db: Connection, user_id: int, entries: list[Entry]) -> list[FullItem]:
    item_ids = [entry.item_id for entry in entries]
    bodies, fetched = load_bodies(db, item_ids), full_texts(db, item_ids)
    items = Item.of_each(db, user_id, entries)
    return [
        FullItem(**dict(items[entry.id]), content=fetched.get(entry.item_id) or bodies[entry.item_id].content)
        for entry in entries
    ]
