"""A story as seen from a scope: only the reports that the scope holds, and no trace of the others."""

from collections.abc import Callable, Collection, Iterable

from aggregator.store.outputs.digests import NO_FOLDER
from aggregator.store.reading.stories import Entry, Story

Scope = Callable[[Entry], bool]


def in_folders(folder_ids: Collection[int]) -> Scope:
    """With no folders, it holds nothing."""
    return lambda entry: (entry.folder_id or NO_FOLDER) in folder_ids


def among(entry_ids: Collection[int]) -> Scope:
    return lambda entry: entry.id in entry_ids


def seen_from(scope: Scope, stories: Iterable[Story]) -> list[Story]:
    """In the order given, less those with nothing to show.

    Each keeps its id and whether it is unread or muted. Its lead, time and sources are the scope's own.
    """
    return [part for story in stories if (part := _part_in(scope, story))]


def in_topics(stories: Iterable[Story]) -> list[list[Story]]:
    """Each topic's stories, the most widely carried first. Nothing but these stories sways the order."""
    topics: dict[int, list[Story]] = {}
    for story in sorted(stories, key=lambda each: (each.independent_sources, each.at, each.id), reverse=True):
        topics.setdefault(story.topic_id, []).append(story)
    return list(topics.values())


def _part_in(scope: Scope, story: Story) -> Story | None:
    shown, hidden = list(filter(scope, story.entries)), list(filter(scope, story.hidden))
    if not shown:
        return None
    lead = max(shown, key=lambda entry: entry.heads)
    at = max(entry.published_at for entry in shown + hidden)
    others = sorted((entry for entry in shown if entry is not lead), key=lambda e: (e.published_at, e.id))
    return Story(lead._replace(story_at=at, muted=story.muted), others, hidden)
