"""Items, and their stars and tags."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from aggregator.api.credentials import AppUser
from aggregator.api.dependencies import AppDatabase
from aggregator.api.v1.shapes import Change, FullItem, Item, Name, Shape
from aggregator.clock import utc_now
from aggregator.reading.starring import star_by_hand
from aggregator.store.engine.batches import MAX_ID
from aggregator.store.engine.database import Connection
from aggregator.store.engine.shares import of_users
from aggregator.store.links.item_pages import entry_contents
from aggregator.store.outputs.new_entries import entry_ids_after
from aggregator.store.reading.read_state import unstar_entries
from aggregator.store.reading.stories import Entry, get_entry, load_entries
from aggregator.store.reading.tags import add_tag, remove_tag, tags_of

router = APIRouter(prefix="/items", tags=["Items"])


class Items(Shape):
    items: list[FullItem]


class ItemChange(Change):
    """What is left out stays as it is. Being read belongs to the story."""

    starred: bool = Field(default_factory=bool)
    tags: list[Name] = Field(default_factory=list, max_length=100)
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
    with database.write(of_users(user.id)) as db:
        get_entry(db, user.id, item_id)
        if change.starred:
            star_by_hand(db, user.id, [item_id], utc_now())
        elif "starred" in change.given():
            unstar_entries(db, user.id, [item_id])
        if "tags" in change.given():
            for name in tags_of(db, user.id, [item_id]).get(item_id, []):
                remove_tag(db, user.id, [item_id], name)
            for name in change.tags:
                add_tag(db, user.id, [item_id], name)
    return get_item(user, database, item_id)


def _in_full(db: Connection, user_id: int, entries: list[Entry]) -> list[FullItem]:
    items, contents = Item.of_each(db, user_id, entries), entry_contents(db, entries)
    return [FullItem(**dict(items[entry.id]), content=contents[entry.id]) for entry in entries]
