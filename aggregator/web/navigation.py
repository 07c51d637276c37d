"""The sidebar: a user's feeds and folders with their unread counts, tags and saved searches."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from aggregator.store.engine.database import Connection
from aggregator.store.feeds.sidebar import SidebarFeed, sidebar_feeds
from aggregator.store.outputs.destinations import count_failing
from aggregator.store.reading.saved_searches import SavedSearch, list_saved_searches
from aggregator.store.reading.tags import TagCount, list_tags
from aggregator.web.templating import feed_mark


@dataclass(frozen=True)
class Navigation:
    feeds: tuple[SidebarFeed, ...]
    tags: tuple[TagCount, ...]
    searches: tuple[SavedSearch, ...]
    failing_services: int

    @property
    def unread(self) -> int:
        return sum(feed.unread_overall for feed in self.feeds)

    @property
    def failing(self) -> int:
        return sum(feed.error is not None for feed in self.feeds)

    @cached_property
    def followed(self) -> set[int]:
        """Starred and tagged items outlast their subscription, which then has no page to link to."""
        return {feed.id for feed in self.feeds}

    def mark(self, root: str, subscription_id: int, title: str) -> Markup:
        return feed_mark(root, subscription_id, title, subscription_id in self.with_icons)

    def folders(self) -> list[list[SidebarFeed]]:
        """The feeds of each folder, and last those in none."""
        by_folder = groupby(sorted(self.feeds, key=_place), lambda feed: feed.folder_id)
        return [list(feeds) for _, feeds in by_folder]

    @pass_context
    def draw(self, page: Context, root: str, current: Iterable[str], can_sign_out: bool) -> Markup:
        """Highlights the link to the first of the `current` paths that has one."""
        html = page["draw_fragment"]("navigation.html", _Sidebar(self, root, can_sign_out))
        for path in current:
            if (link := f'<a href="{escape(root + path)}"') in html:
                return Markup(html.replace(link, f'{link} aria-current="page"', 1))
        return Markup(html)

    @cached_property
    def with_icons(self) -> set[int]:
        return {feed.id for feed in self.feeds if feed.icon_type}


class _Sidebar(NamedTuple):
    navigation: Navigation
    root: str
    can_sign_out: bool


def load_navigation(db: Connection, user_id: int) -> Navigation:
    return Navigation(
        sidebar_feeds(db, user_id),
        tuple(list_tags(db, user_id)),
        tuple(list_saved_searches(db, user_id)),
        count_failing(db, user_id),
    )


def unread_counts(feeds: tuple[SidebarFeed, ...]) -> dict[str, int]:
    """By the names that pages give them in `data-count`. Zeros are left out."""
    counts = Counter[str]()
    for feed in feeds:
        counts["all"] += feed.unread_overall
        counts[f"feed-{feed.id}"] = feed.unread_in_feed
        if feed.folder_id:
            counts[f"folder-{feed.folder_id}"] += feed.unread_in_folder
    return +counts


def _place(feed: SidebarFeed) -> tuple[bool, str, int, str]:
    return feed.folder is None, (feed.folder or "").casefold(), feed.folder_id or 0, feed.title.casefold()
