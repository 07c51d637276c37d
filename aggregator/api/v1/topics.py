"""Topics, in the briefing's order, and what a reader does with a whole one."""

from typing import Literal, Self

from fastapi import APIRouter
from pydantic import Field

from aggregator.api.credentials import AppUser
from aggregator.api.dependencies import AppDatabase
from aggregator.api.v1.shapes import Change, Item, Shape, Time
from aggregator.api.v1.stories import Limit
from aggregator.briefing.composing import rank_unread
from aggregator.briefing.ranking import select
from aggregator.briefing.rows import load_rows
from aggregator.clock import utc_now
from aggregator.store.engine.batches import MAX_ID
from aggregator.store.topics.membership import current_topic_id
from aggregator.topics import summaries
from aggregator.topics.reading import mark_topic_read
from aggregator.topics.stances import set_stance
from aggregator.values.topics import Stance

router = APIRouter(prefix="/topics", tags=["Topics"])


class Topic(Shape):
    """The stories of one running affair."""

    id: int
    """After a merge, an old id gives the topic that took it in."""
    title: str
    """The headline of a central, recent story."""
    first_published: Time
    last_published: Time
    story_ids: list[int]
    """The latest first."""
    unread_story_ids: list[int]
    stance: Literal["followed", "muted"] | None
    """A followed topic ranks first. A muted one's stories are read, later ones too."""

    @classmethod
    def of(cls, topic: summaries.Topic) -> Self:
        latest = sorted(topic.stories, key=lambda story: (story.at, story.id), reverse=True)
        return cls(
            id=topic.id,
            title=topic.title,
            first_published=topic.began,
            last_published=topic.at,
            story_ids=[story.id for story in latest],
            unread_story_ids=[story.id for story in latest if story.unread],
            stance=topic.stance.value if topic.stance else None,
        )


class RankedTopic(Topic):
    """A topic with its place in the briefing."""

    lead: Item
    """The unread report to begin with."""
    outlets: int
    """Independent outlets that carry its unread stories."""
    reasons: list[str]
    """Why it has this place. For people: the wording may change."""
    in_briefing: bool
    """It is within the length that you chose."""


class Topics(Shape):
    topics: list[RankedTopic]
    left_out: int
    """How many rank below these."""


class TopicChange(Change):
    """What is left out stays as it is."""

    read: Literal[True] | None = Field(default_factory=lambda: None)
    """Marks all its stories read. A later one comes as unread."""
    stance: Literal["followed", "muted"] | None = Field(default_factory=lambda: None)
    """Null ends following or muting."""


@router.get("")
def list_topics(
    user: AppUser, database: AppDatabase, folder_id: int | None = None, limit: Limit = 50
) -> Topics:
    """The topics that have unread stories, ranked afresh as for the briefing."""
    with database.read() as db:
        picks = rank_unread(db, user.id, None if folder_id is None else [folder_id])
        selection = select(picks, user.preferences.briefing_length)
        first = selection.in_order[:limit]
        rows = load_rows(db, user.id, first, lambda entry: folder_id in (None, entry.folder_id))
        leads = Item.of_each(db, user.id, [row.lead for row in rows])
        whole = summaries.summarise_all(db, user.id, (row.pick.topic_id for row in rows))
    topics = {topic.id: Topic.of(topic) for topic in whole}
    ranked = [
        RankedTopic(
            **dict(topics[row.pick.topic_id]),
            lead=leads[row.lead.id],
            outlets=row.pick.outlets,
            reasons=row.pick.reasons,
            in_briefing=row.pick in selection.shown,
        )
        for row in rows
    ]
    return Topics(topics=ranked, left_out=len(picks) - len(first))


@router.get("/{topic_id}")
def get_topic(user: AppUser, database: AppDatabase, topic_id: int) -> Topic:
    """One topic. For its stories in full, list stories by topic_id."""
    with database.read() as db:
        return Topic.of(summaries.summarise(db, user.id, current_topic_id(db, user.id, topic_id)))


@router.patch("/{topic_id}")
def change_topic(user: AppUser, database: AppDatabase, topic_id: int, change: TopicChange) -> Topic:
    """Mark a topic read, follow it or mute it."""
    now = utc_now()
    with database.write() as db:
        if "stance" in change.given():
            set_stance(db, user.id, topic_id, Stance(change.stance) if change.stance else None, now)
        if change.read:
            mark_topic_read(db, user.id, topic_id, now, MAX_ID)
    return get_topic(user, database, topic_id)
