"""What the Google Reader and Fever protocols share: lists of ids, and items with their other sources."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from aggregator.api.enclosures import with_enclosures
from aggregator.api.other_sources import also_reported_by
from aggregator.api.sync_briefing import SyncBriefing
from aggregator.clock import utc_now
from aggregator.store.accounts.app_passwords import AppLogin
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.shares import of_users
from aggregator.store.feeds.subscriptions import Subscription, list_subscriptions
from aggregator.store.links.item_pages import entry_contents
from aggregator.store.reading import sync
from aggregator.store.reading.stories import Entry, load_entries, load_stories
from aggregator.store.reading.sync import LEFT_FEEDS, Stream
from aggregator.store.reading.tags import find_tag, tags_of
from aggregator.store.topics.stances import stances
from aggregator.values import FeedGrouping
from aggregator.values.topics import Stance

# An entry older than this is in a backlog, or no worker is running: waiting would not help.
_JUST_ARRIVED = timedelta(seconds=15)
_LONGEST_WAIT = timedelta(seconds=5)
# An item of a feed that is not listed is dropped by some apps, and fails Read You's whole sync.
_OTHER_FEEDS = Subscription(
    id=LEFT_FEEDS,
    feed_id=0,
    url="https://other-feeds.invalid/",
    title="Kept from other feeds",
    site_url="",
    folder_id=None,
    folder=None,
    paused=True,
    grouping=FeedGrouping.NEVER,
    preferred=False,
    full_text=False,
    error=None,
    succeeded_at=None,
    showing=None,
    unread_in_feed=0,
    unread_in_folder=0,
    unread_overall=0,
)


@dataclass(frozen=True, slots=True)
class SyncItem:
    entry: Entry
    feed_id: int  # one of `SyncAccount.subscriptions`
    html: str
    unread: bool
    updated_at: datetime
    tags: list[str]


class SyncAccount:
    """One user's entries, as one app password is to see them."""

    def __init__(self, database: Database, login: AppLogin) -> None:
        self.database, self.user = database, login.user
        self.everything = Stream(login.user.id, login.every_item)
        self.briefing = SyncBriefing(database, login)

    def subscriptions(self) -> list[Subscription]:
        with self.database.read() as db:
            followed = list_subscriptions(db, self.user.id)
            return [*followed, _OTHER_FEEDS] if sync.left_subscriptions(db, self.user.id) else followed

    def find_tag(self, name: str) -> str | None:
        with self.database.read() as db:
            return find_tag(db, self.user.id, name)

    def ids(self, stream: Stream, limit: int | None = None, oldest_first: bool = True) -> list[int]:
        with self.database.read() as db:
            found = sync.stream_ids(db, stream, limit, oldest_first)
        if stream.unread:
            self._pin(found)
        return found

    def items(self, entry_ids: Sequence[int]) -> list[SyncItem]:
        """In the order asked for, less any that are unknown or another user's."""
        with self.database.read() as db:
            entries = load_entries(db, self.user.id, entry_ids)
            contents = entry_contents(db, entries)
            tags = tags_of(db, self.user.id, [entry.id for entry in entries])
            unread = sync.unread_among(db, (entry.id for entry in entries), self.everything.every_item)
            members, left = self._members(db, entries), sync.left_subscriptions(db, self.user.id)
        self._pin(unread)
        items = []
        for entry in entries:
            others = [other for other in members.get(entry.story_id, ()) if other.id != entry.id]
            html = with_enclosures(contents[entry.id], entry.enclosures) + also_reported_by(others)
            updated_at = max([entry.edited_at or entry.published_at, *(each.arrived_at for each in others)])
            feed_id = LEFT_FEEDS if entry.subscription_id in left else entry.subscription_id
            items.append(
                SyncItem(entry, feed_id, html, entry.id in unread, updated_at, tags.get(entry.id, []))
            )
        return items

    def wait_for_grouping(self) -> None:
        """Until it is grouped, a repeat of a read story looks like news, and so does a muted topic's story.

        Leaving it out instead would hide it for good from apps that ask only for later arrivals.
        """
        with self.database.read() as db:
            has_muted_topic = Stance.MUTED in stances(db, self.user.id).values()
        if self.everything.every_item and not has_muted_topic:
            return
        queues = [sync.newest_ungrouped, *([sync.newest_awaiting_topic] if has_muted_topic else [])]
        give_up = utc_now() + _LONGEST_WAIT
        while (now := utc_now()) < give_up:
            with self.database.read() as db:
                arrivals = [newest(db, self.user.id) for newest in queues]
            if not any(at and abs(now - at) <= _JUST_ARRIVED for at in arrivals):
                return
            time.sleep(0.1)

    def mark_all_read(self, stream: Stream, arrived_before: datetime | None) -> None:
        with self.database.write(of_users(self.user.id)) as db:
            sync.mark_stream_read(db, replace(stream, arrived_before=arrived_before), utc_now())

    def _members(self, db: Connection, entries: Iterable[Entry]) -> dict[int, list[Entry]]:
        if self.everything.every_item:
            return {}
        stories = load_stories(db, self.user.id, [entry.story_id for entry in entries])
        return {story.id: story.entries for story in stories}

    def _pin(self, unread_ids: Iterable[int]) -> None:
        if self.everything.every_item:
            return
        with self.database.read() as db:
            new = sync.unpinned_among(db, unread_ids)
        if new:
            with self.database.write(of_users(self.user.id)) as db:
                sync.pin_leads(db, new)
