"""Why a topic's stories belong together. It is worked out from the reader's own entries, when asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from aggregator.grouping.documents import Document
from aggregator.processes.aside import aside
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import Story
from aggregator.store.topics.moves import list_moves

if TYPE_CHECKING:
    from aggregator.grouping.topics.explanation import common_ground
else:
    common_ground = aside("aggregator.grouping.topics.explanation:common_ground")

_MOST_STORIES = 200


@dataclass(frozen=True, slots=True)
class TopicReasons:
    sentence: str  # empty for a topic of one story
    words: list[str]  # what runs through the topic, as its items write it, the most telling first
    by_story: dict[int, str]


def explain_topic(db: Connection, user_id: int, stories: Sequence[Story]) -> TopicReasons:
    """`stories` are a topic's, or a page of them."""
    stories = stories[:_MOST_STORIES]
    if len(stories) < 2:
        return TopicReasons("", [], {})
    leads = (story.lead for story in stories)
    words, shared = common_ground(
        [Document(each.story_id, "", each.published_at, each.title, each.summary, "") for each in leads]
    )
    moved = {move.story_id for move in list_moves(db, user_id) if move.to_topic_id is not None}
    by_story = {
        story.id: "You moved it here."
        if story.id in moved
        else f"Like others here, it mentions {_listed(shared[story.id])}."
        if shared[story.id]
        else "Its reports resemble the same other reports as the rest."
        for story in stories
    }
    if words:
        return TopicReasons(f"These stories keep mentioning {_listed(words)}.", words, by_story)
    if moved.isdisjoint(by_story):
        return TopicReasons("These stories resemble the same other reports.", words, by_story)
    return TopicReasons("You put these stories together.", words, by_story)


def _listed(words: Sequence[str]) -> str:
    quoted = [word if word[0].isupper() else f"“{word}”" for word in words]
    return " and ".join(filter(None, (", ".join(quoted[:-1]), quoted[-1])))
