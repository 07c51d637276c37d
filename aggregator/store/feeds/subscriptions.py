"""Reading a user's subscriptions, with their unread counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from aggregator.errors import NotFoundError
from aggregator.store.engine.batches import possible_id
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import SHOWING, folders, subscriptions
from aggregator.values import Showing

# The user's name for a feed, else its own, else its address.
SOURCE_TITLE = func.coalesce(
    func.nullif(subscriptions.c.title, ""), func.nullif(feeds.c.title, ""), feeds.c.url
)


class Subscription(NamedTuple):
    id: int
    feed_id: int
    url: str
    title: str
    site_url: str
    folder_id: int | None
    folder: str | None
    paused: bool
    grouping: str  # a FeedGrouping
    preferred: bool
    full_text: bool
    showing: str | None  # a Showing, if the user has chosen one for it or its folder
    error: str | None
    succeeded_at: datetime | None
    unread_in_feed: int
    unread_in_folder: int  # its share of the folder's count
    unread_overall: int  # its share of the user's count


@dataclass(frozen=True, slots=True)
class Folder:
    """With no id and no name, the feeds that are in no folder."""

    id: int | None
    name: str | None
    subscriptions: list[Subscription]

    @property
    def unread(self) -> int:
        return sum(each.unread_in_folder for each in self.subscriptions)

    @property
    def showing(self) -> str | None:
        """The Showing of its feeds, unless they differ."""
        first, *others = {each.showing or Showing.ALWAYS.value for each in self.subscriptions}
        return None if others else first


_COMPUTED = {"title": SOURCE_TITLE, "folder": folders.c.name, "showing": SHOWING}
_FOLLOWED = (
    select(
        *(
            _COMPUTED[name]
            if name in _COMPUTED
            else (subscriptions if name in subscriptions.c else feeds).c[name]
            for name in Subscription._fields
        )
    )
    .select_from(subscriptions.join(feeds).outerjoin(folders))
    .where(subscriptions.c.user_id == bindparam("user"), ~subscriptions.c.removed)
)
_IN_FOLDER = _FOLLOWED.where(subscriptions.c.folder_id == bindparam("folder"))


def list_subscriptions(db: Connection, user_id: int) -> list[Subscription]:
    """By folder and title; those in no folder come last."""
    found = map(Subscription._make, db.execute(_FOLLOWED, {"user": user_id}))
    return sorted(
        found, key=lambda s: (s.folder is None, (s.folder or "").casefold(), s.folder_id, s.title.casefold())
    )


def get_folder(db: Connection, user_id: int, folder_id: int) -> Folder:
    within = db.execute(_IN_FOLDER, {"user": user_id, "folder": possible_id(folder_id)})
    for folder in by_folder(list(map(Subscription._make, within))):
        return folder
    raise NotFoundError("You have no such folder.")


def get_subscription(db: Connection, user_id: int, subscription_id: int) -> Subscription:
    own = _FOLLOWED.where(subscriptions.c.id == possible_id(subscription_id))
    for row in db.execute(own, {"user": user_id}):
        return Subscription._make(row)
    raise NotFoundError("You follow no such feed.")


def by_folder(listed: Sequence[Subscription]) -> list[Folder]:
    """`listed` is in the order of `list_subscriptions`."""
    grouped = groupby(listed, key=lambda each: (each.folder_id, each.folder))
    return [Folder(folder_id, name, list(members)) for (folder_id, name), members in grouped]
