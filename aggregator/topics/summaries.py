"""What a page says of a topic as a whole."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from aggregator.errors import NotFoundError
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import Story
from aggregator.store.topics.contents import TopicStory, largest_topics, lead_title, topic_stories
from aggregator.store.topics.stances import stances
from aggregator.topics.outline import title_story
from aggregator.values.topics import Stance

_AROUND = timedelta(days=2)
_LARGEST = 10


@dataclass(frozen=True, slots=True)
class Topic:
    id: int
    title: str  # a real headline
    stories: list[TopicStory]
    stance: Stance | None

    @property
    def new(self) -> list[int]:
        return [story.id for story in self.stories if story.unread]

    @property
    def began(self) -> datetime:
        return min(story.began for story in self.stories)

    @property
    def at(self) -> datetime:
        return max(story.at for story in self.stories)


def summarise(db: Connection, user_id: int, topic_id: int) -> Topic:
    for topic in summarise_all(db, user_id, [topic_id]):
        return topic
    raise NotFoundError("Your rules hide every story of this topic.")


def summarise_all(db: Connection, user_id: int, topic_ids: Iterable[int]) -> list[Topic]:
    """In the order given. Those with no story to show are left out."""
    taken = stances(db, user_id)
    return [
        Topic(key, lead_title(db, title_story(stories).id), stories, taken.get(key))
        for key in dict.fromkeys(topic_ids)
        if (stories := topic_stories(db, user_id, key))
    ]


def topic_around(db: Connection, story: Story) -> Topic | None:
    """None if the story stands alone."""
    found = summarise_all(db, story.lead.user_id, [story.topic_id])
    return next((topic for topic in found if len(topic.stories) > 1), None)


def largest_around(db: Connection, story: Story) -> list[int]:
    """The ids of the topics that had most stories in the days around this one."""
    return largest_topics(db, story.lead.user_id, story.at - _AROUND, story.at + _AROUND, _LARGEST)
