"""A story's reports beside the one that is being read: the part of them that is listed, and what they add."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from aggregator.processes.aside import aside
from aggregator.store.engine.database import Connection
from aggregator.store.links.item_pages import entry_contents
from aggregator.store.reading.stories import Entry, Story
from aggregator.values.explanations import Report
from aggregator.web.reading.articles import Article

if TYPE_CHECKING:
    from aggregator.reading.additions import additions
else:
    additions = aside("aggregator.reading.additions:additions")

_LISTED = 30
_COMPARED = 12


@dataclass(frozen=True, slots=True)
class Versions:
    """In the order of their publishing, with those that a rule hid."""

    every: list[Entry]
    place: int  # of the one being read

    @classmethod
    def of(cls, story: Story, entry_id: int | None = None) -> "Versions":
        every = sorted([*story.entries, *story.hidden], key=lambda entry: (entry.published_at, entry.id))
        ids = [entry.id for entry in every]
        return cls(every, ids.index(entry_id if entry_id in ids else story.lead.id))

    @property
    def chosen(self) -> Entry:
        return self.every[self.place]

    @property
    def listed(self) -> list[Entry]:
        return self.every[self._start : self._start + _LISTED]

    @property
    def earlier(self) -> list[Entry]:
        return self.every[: self._start]

    @property
    def later(self) -> list[Entry]:
        return self.every[self._start + _LISTED :]

    def step(self, by: int) -> Entry:
        """The last is followed by the first."""
        return self.every[(self.place + by) % len(self.every)]

    def find(self, entry_id: int | None) -> Entry | None:
        return next((entry for entry in self.every if entry.id == entry_id), None)

    @property
    def _start(self) -> int:
        return self.place - self.place % _LISTED


def what_others_add(
    db: Connection, story: Story, article: Article, late: set[int]
) -> list[tuple[Entry, list[str]]]:
    """`late` reports, which came after the story was read, go first, then the latest of each other outlet."""
    by_outlet: dict[str, Entry] = {}
    for entry in sorted(story.entries, key=lambda each: (each.id in late, each.published_at), reverse=True):
        if entry.id != article.entry.id:
            by_outlet.setdefault(entry.outlet, entry)
    others = sorted(by_outlet.values(), key=lambda entry: entry.is_copy)[:_COMPARED]
    if not others:
        return []
    contents = entry_contents(db, others)
    found = additions(
        Report(article.entry.title, str(article.html)),
        {entry.id: Report(entry.title, contents[entry.id]) for entry in others},
    )
    return [(entry, found[entry.id]) for entry in others if entry.id in found]
