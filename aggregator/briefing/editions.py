"""The briefing that is being read. Once it is begun its rows hold still, so that it has an end."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import dropwhile
from zlib import crc32

from aggregator.briefing.composing import rank_unread
from aggregator.briefing.ranking import Selection, select
from aggregator.briefing.rows import Row, load_rows
from aggregator.errors import NotFoundError
from aggregator.reading.scopes import Scope
from aggregator.store.accounts.users import User
from aggregator.store.briefing.editions import load_edition, save_edition
from aggregator.store.briefing.unread import any_dealt_with, last_starred_at, still_unread
from aggregator.store.discovery.interests import own_weights
from aggregator.store.engine.database import Connection, Database
from aggregator.store.feeds.sidebar import SidebarFeed, sidebar_feeds
from aggregator.store.reading.progress import count_awaiting_topics, count_unplaced
from aggregator.store.reading.stories import Story, newest_entry_id
from aggregator.store.reading.views import View, count_arrivals, list_stories
from aggregator.store.topics.queue import newest_awaiting_topics
from aggregator.store.topics.stances import stances
from aggregator.values.briefing import Edition, Pick

HELD = timedelta(hours=3)
_REUSED = timedelta(minutes=2)  # while nobody has begun it and nothing seems to have changed
_KEPT_TOPICS = 400
# With more items ungrouped than this, or this share of the unread stories, the biggest news may be missing.
_MOST_UNGROUPED, _UNGROUPED_SHARE = 200, 0.1


@dataclass(frozen=True, slots=True)
class Briefing:
    edition: Edition
    folder_id: int | None
    selection: Selection
    unread: set[int]  # of its rows' stories
    left_out: int  # unread stories that it covers and no row holds
    arrived: int  # unread stories that came after it was made
    is_begun: bool

    @property
    def is_finished(self) -> bool:
        return not (self.unread or self.left_out)

    @property
    def scope(self) -> Scope:
        return _scope(self.edition, self.folder_id)


def open_briefing(
    database: Database, user: User, folder_id: int | None, now: datetime, *, stay: bool = False
) -> Briefing:
    """The one that is being read, else a new one. With `stay`, even a finished one is not replaced.

    One that was made while grouping was far behind holds only until it has caught up.
    """
    with database.read() as db:
        all_feeds, unplaced = sidebar_feeds(db, user.id), count_unplaced(db, user.id)
        feeds = _in_folder(all_feeds, folder_id)
        basis, newest = _basis(db, user.id, feeds, unplaced), newest_entry_id(db, user.id)
        is_provisional = user.preferences.grouping and _grouping_is_behind(db, user.id, all_feeds, unplaced)
        edition = load_edition(db, user.id, folder_id)
        if edition and (is_provisional or not edition.is_provisional):
            kept, age = _as_it_stands(db, user, folder_id, feeds, edition), now - edition.made_at
            if kept.is_begun:
                holds = age < HELD and (stay or not kept.is_finished or not kept.arrived)
            else:
                holds = age < _REUSED and (edition.basis, edition.up_to) == (basis, newest)
            if holds:
                return kept
        oldest = list_stories(db, user.id, View(folder_id=folder_id, oldest_first=True), limit=1).stories
        picks = rank_unread(db, user.id, None if folder_id is None else [folder_id])
        since = oldest[0].at if oldest else None
        edition = Edition(_worth_keeping(picks), newest, basis, now, since, is_provisional)
        briefing = _as_it_stands(db, user, folder_id, feeds, edition)
    with database.write() as db:
        save_edition(db, user.id, folder_id, edition)
    return briefing


def current_rows(db: Connection, user: User) -> list[Row]:
    """Of the latest briefing of all feeds, which this does not renew."""
    if not (edition := load_edition(db, user.id, None)):
        return []
    picks = select(edition.picks, user.preferences.briefing_length).shown
    return load_rows(db, user.id, picks, _scope(edition, None))


def story_after(db: Connection, user: User, folder_id: int | None, story: Story) -> Story | None:
    """What leads the next unread row below this story's. The briefing's last row has none."""
    if not (edition := load_edition(db, user.id, folder_id)):
        return None
    selection = select(edition.picks, user.preferences.briefing_length)
    members = {entry.id for entry in story.entries}
    for picks in (selection.shown, selection.left_out):
        for pick in list(dropwhile(lambda pick: members.isdisjoint(pick.story_ids), picks))[1:]:
            for row in load_rows(db, user.id, [pick], _scope(edition, folder_id)):
                if row.story.unread:
                    return row.story
    return None


def _scope(edition: Edition, folder_id: int | None) -> Scope:
    return lambda entry: entry.id <= edition.up_to and folder_id in (None, entry.folder_id)


def _worth_keeping(picks: list[Pick]) -> list[Pick]:
    """The first, and of the others each quiet feed's best, which may yet get a place."""
    best = {pick.quiet_feed: pick for pick in reversed(picks)}
    others = (pick for pick in picks[_KEPT_TOPICS:] if pick.quiet_feed and best[pick.quiet_feed] is pick)
    return [*picks[:_KEPT_TOPICS], *others]


def _as_it_stands(
    db: Connection, user: User, folder_id: int | None, feeds: list[SidebarFeed], edition: Edition
) -> Briefing:
    selection = select(edition.picks, user.preferences.briefing_length)
    shown = {key for pick in selection.shown for key in pick.story_ids}
    unread = still_unread(db, user.id, shown)
    arrived = count_arrivals(db, user.id, View(folder_id=folder_id), edition.up_to)
    total = sum(feed.unread_overall if folder_id is None else feed.unread_in_folder for feed in feeds)
    left_out = max(total - arrived - len(set(unread.values())), 0)
    is_begun = any_dealt_with(db, user.id, shown - unread.keys())
    return Briefing(edition, folder_id, selection, set(unread), left_out, arrived, is_begun)


def _in_folder(all_feeds: Sequence[SidebarFeed], folder_id: int | None) -> list[SidebarFeed]:
    feeds = [feed for feed in all_feeds if folder_id in (None, feed.folder_id)]
    if folder_id is not None and not feeds:
        raise NotFoundError("You have no such folder.")
    return feeds


def _grouping_is_behind(db: Connection, user_id: int, feeds: Sequence[SidebarFeed], unplaced: int) -> bool:
    waiting = unplaced + count_awaiting_topics(db, user_id)
    unread = sum(feed.unread_overall for feed in feeds)
    return waiting > min(_MOST_UNGROUPED, _UNGROUPED_SHARE * unread)


def _basis(db: Connection, user_id: int, feeds: list[SidebarFeed], unplaced: int) -> str:
    counts = sorted((feed.id, feed.unread_in_feed, feed.unread_overall) for feed in feeds)
    taste = own_weights(db, user_id), stances(db, user_id), last_starred_at(db, user_id)
    grouping = unplaced, newest_awaiting_topics(db, user_id, 1)
    return f"{crc32(ascii((counts, taste, grouping)).encode()):x}"
