"""The sidebar: a user's feeds and folders with their unread counts, tags and saved searches."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

from markupsafe import Markup

from aggregator.store.database import Connection
from aggregator.store.saved_searches import SavedSearch, list_saved_searches
from aggregator.store.sidebar import SidebarFeed, sidebar_feeds
from aggregator.store.tags import TagCount, list_tags
from aggregator.web.templating import feed_mark, templates

# With more feeds than this, folders start closed.
_FEEDS_SHOWN_AT_ONCE = 25


@dataclass(frozen=True)
class Navigation:
    feeds: tuple[SidebarFeed, ...]
    tags: list[TagCount]
    searches: list[SavedSearch]

    @property
    def unread(self) -> int:
        return sum(feed.unread_overall for feed in self.feeds)

    @property
    def failing(self) -> int:
        return sum(feed.error is not None for feed in self.feeds)

    def mark(self, root: str, subscription_id: int, title: str) -> Markup:
        return feed_mark(root, subscription_id, title, subscription_id in self._with_icons)

    def feed_links(self, root: str, section: str) -> Markup:
        link = Markup('<a href="{}"').format(root + section)
        return _feed_links(root, self.feeds).replace(link, link + Markup(' aria-current="page"'), 1)

    @cached_property
    def _with_icons(self) -> set[int]:
        return {feed.id for feed in self.feeds if feed.icon_type}


def load_navigation(db: Connection, user_id: int) -> Navigation:
    return Navigation(sidebar_feeds(db, user_id), list_tags(db, user_id), list_saved_searches(db, user_id))


def unread_counts(feeds: tuple[SidebarFeed, ...]) -> dict[str, int]:
    """By the names that pages give them in `data-count`. Zeros are left out."""
    counts = Counter[str]()
    for feed in feeds:
        counts["all"] += feed.unread_overall
        counts[f"feed-{feed.id}"] = feed.unread_in_feed
        if feed.folder_id:
            counts[f"folder-{feed.folder_id}"] += feed.unread_in_folder
    return +counts


# The largest part of most pages, and the same from one to the next until a count changes.
@lru_cache(maxsize=16)
def _feed_links(root: str, feeds: tuple[SidebarFeed, ...]) -> Markup:
    def place(feed: SidebarFeed) -> tuple[bool, str, int, str]:
        return feed.folder is None, (feed.folder or "").casefold(), feed.folder_id or 0, feed.title.casefold()

    folders = [list(members) for _, members in groupby(sorted(feeds, key=place), lambda feed: feed.folder_id)]
    unfolded = len(feeds) <= _FEEDS_SHOWN_AT_ONCE
    return Markup(
        templates.get_template("feed_links.html").render(root=root, folders=folders, unfolded=unfolded)
    )
