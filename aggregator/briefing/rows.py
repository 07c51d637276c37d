"""What a briefing's rows show: a real headline, the article's opening, and the topic's other stories."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from html import unescape
from typing import TYPE_CHECKING, NamedTuple

from aggregator.grouping.text.genres import Genre, genre_of
from aggregator.processes.aside import aside
from aggregator.reading.scopes import Scope, seen_from
from aggregator.store.engine.database import Connection
from aggregator.store.links.item_pages import entry_contents
from aggregator.store.reading.stories import Entry, Story, load_entries, load_stories
from aggregator.values.briefing import STORIES_LISTED, Pick

if TYPE_CHECKING:
    from aggregator.briefing.openings import opening
else:
    opening = aside("aggregator.briefing.openings:opening")

_ALWAYS_ON_SHOW, _MOST_ON_SHOW, _WIDELY_CARRIED = 2, 5, 3
_BIG_TOPIC = 12  # stories
_STORIES_THAT_MAY_LEAD = 3
_REPORTS_WEIGHED = 20  # of a story
_STUB = 350  # characters: about sixty words
_STUB_HALF_LIFE = timedelta(hours=12)
_TAG = re.compile(r"<[^>]*>")
_FORUMS = {"news.ycombinator.com": "Hacker News", "lobste.rs": "Lobsters", "reddit.com": "Reddit"}
_FORUM = re.compile(rf"https?://(?:www\.|old\.)?({'|'.join(map(re.escape, _FORUMS))})/(r/\w+)?")
# Where a feed has no element for its comments, its text may name them.
_NAMED_COMMENTS = re.compile(r'Comments URL: (?:<a href=")?([^\s"<]+)')
_MOST_THREADS = 3


class Thread(NamedTuple):
    name: str
    url: str


@dataclass(frozen=True, slots=True)
class Row:
    pick: Pick
    story: Story  # the one that leads
    lead: Entry
    extract: str
    others: list[Story]  # the most telling first, up to STORIES_LISTED with the first
    threads: list[Thread]

    @property
    def reports(self) -> list[Entry]:
        """Of the stories listed, the lead first."""
        listed = (entry for story in (self.story, *self.others) for entry in story.entries)
        return [self.lead, *(entry for entry in listed if entry.id != self.lead.id)]

    @property
    def on_show(self) -> list[Story]:
        """The other stories that need no unfolding: the first, and those that several outlets carry.

        A big topic shows one more each time that its size doubles.
        """
        first = _ALWAYS_ON_SHOW + (len(self.pick.story_ids) // _BIG_TOPIC).bit_length()
        wide = (each for each in self.others[first:] if each.independent_sources >= _WIDELY_CARRIED)
        return [*self.others[:first], *wide][:_MOST_ON_SHOW]

    @property
    def named_ids(self) -> list[int]:
        """An entry for each headline on show, the row's own first."""
        return [self.lead.id, *(story.id for story in self.on_show)]

    @property
    def all_ids(self) -> list[int]:
        """An entry for each of its stories, those listed first."""
        rest = (key for key in self.pick.story_ids if key != self.story.id)
        return list(dict.fromkeys((self.lead.id, *(story.id for story in self.others), *rest)))

    @property
    def unnamed(self) -> int:
        return len(self.pick.story_ids) - len(self.named_ids)

    @property
    def at(self) -> datetime:
        return max(entry.published_at for entry in self.reports)


def load_rows(db: Connection, user_id: int, picks: Sequence[Pick], scope: Scope) -> list[Row]:
    """Nothing outside the scope shows. A pick whose stories have gone, or joined a row above, has no row."""
    listed = [key for pick in picks for key in pick.story_ids[:STORIES_LISTED]]
    current = {entry.id: entry.story_id for entry in load_entries(db, user_id, listed)}
    waiting = {each.id: each for each in seen_from(scope, load_stories(db, user_id, list(current.values())))}
    filled = []
    for pick in picks:
        keys = (current.get(key) for key in pick.story_ids[:STORIES_LISTED])
        if stories := [waiting.pop(key) for key in keys if key in waiting]:
            filled.append((pick, stories))
    contents = entry_contents(db, [entry for _, stories in filled for _, entry in _candidates(stories)])
    return [_row(pick, stories, contents) for pick, stories in filled]


def _candidates(stories: list[Story]) -> list[tuple[Story, Entry]]:
    """A lesser story may stand in for the first only if it is at least half as widely carried and central."""
    first = stories[0]
    peers = (
        each
        for each in stories[:_STORIES_THAT_MAY_LEAD]
        if 2 * each.independent_sources >= first.independent_sources
        if 2 * each.topic_centrality >= first.topic_centrality
    )
    return [(story, entry) for story in peers for entry in story.entries[:_REPORTS_WEIGHED]]


def _row(pick: Pick, stories: list[Story], contents: Mapping[int, str]) -> Row:
    thread_of = {
        entry.id: thread
        for each in reversed(stories)
        for entry in each.entries
        if (thread := _thread(entry, contents))
    }

    def merit(candidate: tuple[Story, Entry]) -> tuple[float, ...]:
        story, entry = candidate
        length = 0 if _forum(entry.url) else len(_TAG.sub("", contents[entry.id]))
        is_report = Genre.ROUND_UP not in genre_of(entry.title, "", entry.url)
        is_second_hand = entry.skipped or entry.id in thread_of
        is_full = length >= _STUB
        # Among stubs a few more words are worth less than a later toll.
        worth = length if is_full else length * 0.5 ** ((story.at - entry.published_at) / _STUB_HALF_LIFE)
        return is_report, is_full, -stories.index(story), not is_second_hand, entry.preferred, worth

    ranked = sorted(_candidates(stories), key=merit, reverse=True)
    story, lead = ranked[0]
    openings = (opening(contents[entry.id], entry.title) for its, entry in ranked if its is story)
    threads = {thread.name: thread for thread in thread_of.values()}
    others = [each for each in stories if each is not story]
    return Row(
        pick, story, lead, next(filter(None, openings), ""), others, [*threads.values()][:_MOST_THREADS]
    )


def _thread(entry: Entry, contents: Mapping[int, str]) -> Thread | None:
    named = _NAMED_COMMENTS.findall(contents.get(entry.id, ""))
    for url in (entry.comments_url, entry.url, *map(unescape, named)):
        if name := _forum(url):
            return Thread(name, url)
    return None


def _forum(url: str) -> str:
    found = _FORUM.match(url)
    return (found[2] or _FORUMS[found[1]]) if found else ""
