"""Renaming, moving and pausing feeds, and leaving them."""

from datetime import datetime

from aggregator.errors import NotFoundError
from aggregator.library.following import hand_out_backlog
from aggregator.store.engine.database import Connection
from aggregator.store.feeds import subscribing
from aggregator.store.feeds.feeds import delete_feed_if_unused
from aggregator.store.feeds.folders import (
    delete_empty_folders,
    folder_name,
    folder_named,
    name_folder,
    subfolders,
)
from aggregator.store.feeds.subscriptions import get_subscription, list_subscriptions
from aggregator.store.items.entries import remove_entries
from aggregator.values import FeedGrouping


def change_subscription(
    db: Connection,
    user_id: int,
    subscription_id: int,
    now: datetime,
    *,
    title: str | None = None,
    folder: str | None = None,
    paused: bool | None = None,
    grouping: FeedGrouping | None = None,
    preferred: bool | None = None,
    full_text: bool | None = None,
) -> None:
    """None leaves a field as it is. An empty title is the feed's own; an empty folder is none."""
    old = get_subscription(db, user_id, subscription_id)
    given = {
        "title": title,
        "paused": paused,
        "grouping": grouping,
        "preferred": preferred,
        "full_text": full_text,
    }
    changes: dict[str, object] = {name: value for name, value in given.items() if value is not None}
    folder_id = old.folder_id if folder is None else folder_named(db, user_id, folder)
    subscribing.update_subscription(db, old.id, folder_id=folder_id, **changes)
    if folder_id != old.folder_id or preferred not in (None, old.preferred):
        subscribing.settle_subscription(db, user_id, old.id)
        delete_empty_folders(db, user_id)
    if grouping not in (None, old.grouping):
        subscribing.regroup_subscription(db, old.id)
    if old.paused and paused is False:
        hand_out_backlog(db, user_id, old.id, old.feed_id, now)


def rename_folder(db: Connection, user_id: int, folder_id: int, name: str, now: datetime) -> None:
    """Renaming to another folder's name merges the two; an empty name dissolves it. Subfolders follow."""
    followed = list_subscriptions(db, user_id)
    old, name = (
        next((each.folder for each in followed if each.folder_id == folder_id), None),
        folder_name(name),
    )
    if not old:
        raise NotFoundError("You have no such folder.")
    inner = {key: f"{name}/{rest}" if name else rest for key, rest in subfolders(db, user_id, old).items()}
    names = {folder_id: name} | inner
    # In this order, a name that is both given up and taken is free by the time that it is wanted.
    for key in sorted(names, key=lambda key: len(names[key]), reverse=len(name) > len(old)):
        if not name_folder(db, user_id, key, names[key]):
            for each in followed:
                if each.folder_id == key:
                    change_subscription(db, user_id, each.id, now, folder=names[key])


def unsubscribe(db: Connection, user_id: int, subscription_id: int) -> None:
    """Rules and starred or tagged entries stay; the rest go, and so does a feed that nobody needs."""
    feed_id = get_subscription(db, user_id, subscription_id).feed_id
    remove_entries(db, user_id, subscribing.entries_without_star_or_tag(db, subscription_id))
    subscribing.remove_subscription(db, user_id, subscription_id)
    delete_feed_if_unused(db, feed_id)
    delete_empty_folders(db, user_id)
