"""A user's folders. A nested folder is named `outer/inner`."""

from sqlalchemy import Connection, delete, exists, insert, select, update

from aggregator.store.tables.outputs import output_feeds
from aggregator.store.tables.subscriptions import folders, subscriptions

MAX_NAME_LENGTH = 500  # PostgreSQL cannot index a much longer one


def folder_name(text: str) -> str:
    return " ".join(text.split())[:MAX_NAME_LENGTH].rstrip()


def folder_named(db: Connection, user_id: int, name: str) -> int | None:
    """The folder's id, creating it if need be. An empty name is no folder."""
    name = folder_name(name)
    if not name:
        return None
    found: int | None = db.scalar(select(folders.c.id).filter_by(user_id=user_id, name=name))
    return found or db.scalar(insert(folders).values(user_id=user_id, name=name).returning(folders.c.id))


def subfolders(db: Connection, user_id: int, name: str) -> dict[int, str]:
    """At every depth: what follows `name/` in each one's name, by id."""
    own = db.execute(select(folders.c.id, folders.c.name).filter_by(user_id=user_id))
    return {key: inner.removeprefix(f"{name}/") for key, inner in own if inner.startswith(f"{name}/")}


def delete_empty_folders(db: Connection, user_id: int) -> None:
    """A published one is kept out of sight, so that its addresses work again when it has feeds."""
    published = exists().where(output_feeds.c.folder_id == folders.c.id)
    in_use = exists().where(subscriptions.c.user_id == user_id, subscriptions.c.folder_id == folders.c.id)
    db.execute(delete(folders).where(folders.c.user_id == user_id, ~in_use, ~published))


def name_folder(db: Connection, user_id: int, folder_id: int, name: str) -> bool:
    """False, with nothing changed, if the name is empty or taken."""
    name = folder_name(name)
    if not name or db.scalar(select(folders.c.id).filter_by(user_id=user_id, name=name)):
        return False
    db.execute(update(folders).filter_by(id=folder_id).values(name=name))
    return True
