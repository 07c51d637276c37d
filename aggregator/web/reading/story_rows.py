"""The rows of a list of stories."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple, Protocol

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from aggregator.store.reading.stories import Story
from aggregator.store.reading.views import View
from aggregator.values.summaries import is_stand_in
from aggregator.web.reading.story_lists import Origin, scope_query, topic_list_path
from aggregator.web.reading.topic_paths import TopicPath
from aggregator.web.wording import others_label, others_names


class Excerpt(Protocol):
    title: Markup
    text: Markup


class _Fold(NamedTuple):
    label: str
    names: str
    is_new: bool
    latest: Markup | None  # the time of the latest report, unless the row shows the same
    reports: tuple[tuple[int, str, str], ...]  # entry id, title, source


class _Topic(NamedTuple):
    id: int
    unread: int  # stories, with the row's own
    latest: Markup | None  # the time that gives the row its place, if that is another story's
    is_followed: bool
    path: str  # of the list of those stories
    scope: str
    page: str


class _Row(NamedTuple):
    """Everything that a row shows."""

    root: str
    id: int
    entry_id: int
    has_versions: bool
    query: str  # tells the story's page which list it was opened from
    title: str
    summary: str
    url: str
    picture: str
    subscription_id: int
    is_followed: bool
    source: str
    has_icon: bool
    time: Markup
    unread: bool
    starred: bool
    muted: bool
    fold: _Fold | None
    topic: _Topic | None
    can_mark_above: bool


@pass_context
def story_rows(page: Context, stories: list[Story]) -> Markup:
    """The page may hold `excerpts` and `pictures`, both by story id, and its `listing`.

    A folded list adds `topic_counts`, `topic_times` and `followed_topics`.
    """
    root, navigation, ago = page["root"], page["navigation"], page["clock"].ago
    excerpts: dict[int, Excerpt] = page.get("excerpts", {})
    pictures, listing = page.get("pictures", {}), page.get("listing")
    view = listing.view if listing else View()
    query = Origin(view, page["here"]).query()
    folded = {key for key, count in page.get("topic_counts", {}).items() if count > 1}
    folded.update(page.get("followed_topics", ()))
    can_mark_above = page.get("can_mark_above", False)
    draw, drawn = page["draw_fragment"], []
    for story in stories:
        lead, excerpt = story.lead, excerpts.get(story.id)
        summary = "" if is_stand_in(lead.summary) else lead.summary
        row = _Row(
            root=root,
            id=lead.story_id,
            entry_id=lead.id,
            has_versions=bool(story.others or story.hidden),
            query=query,
            title=excerpt.title if excerpt else lead.title,
            summary=excerpt.text if excerpt and excerpt.text else summary,
            url=lead.url,
            picture=pictures.get(lead.story_id, ""),
            subscription_id=lead.subscription_id,
            is_followed=lead.subscription_id in navigation.followed,
            source=lead.source,
            has_icon=lead.subscription_id in navigation.with_icons,
            time=ago(lead.published_at),
            unread=lead.story_unread,
            starred=story.starred,
            muted=not lead.story_unread and story.muted,
            fold=_fold(story, ago) if story.others else None,
            topic=_topic(page, view, story) if story.topic_id in folded else None,
            can_mark_above=can_mark_above,
        )
        drawn.append(draw("stories/row.html", row))
    return Markup("".join(drawn))


def _topic(page: Context, view: View, story: Story) -> _Topic:
    topic_id = story.topic_id
    latest = page["topic_times"][topic_id]
    return _Topic(
        topic_id,
        page["topic_counts"][topic_id],
        page["clock"].ago(latest) if latest > story.at else None,
        topic_id in page["followed_topics"],
        topic_list_path(view, topic_id),
        scope_query(replace(view, topic_id=topic_id)),
        TopicPath(topic_id, opened_from=page["here"]).to(),
    )


def _fold(story: Story, ago: Callable[[datetime], Markup]) -> _Fold:
    reports = tuple((other.id, other.title, other.source) for other in story.others)
    latest = ago(max(entry.published_at for entry in story.entries))
    is_later = latest.striptags() != ago(story.lead.published_at).striptags()
    is_new = story.unread or bool(story.late)
    return _Fold(others_label(story), others_names(story), is_new, latest if is_later else None, reports)
