"""Where reading goes on from a story's page."""

from dataclasses import replace

from aggregator.briefing.editions import story_after
from aggregator.reading.folds import is_folded, next_row
from aggregator.store.accounts.users import User
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import Story, get_story
from aggregator.store.reading.views import Cursor, list_stories
from aggregator.store.topics.contents import topic_stories
from aggregator.topics.outline import next_new
from aggregator.web.reading.story_lists import Origin, led_from_within
from aggregator.web.reading.topic_paths import order_within


def story_to_follow(db: Connection, user: User, story: Story, origin: Origin) -> Story | None:
    """In the order of the page that it was opened from."""
    if origin.path.startswith(("/briefing", "/front")):
        return story_after(db, user, origin.view.folder_id, story)
    if order := order_within(story.topic_id, origin):
        stories = topic_stories(db, user.id, story.topic_id)
        after = next_new(stories, story.id, oldest_first=order == "timeline")
        return get_story(db, user.id, after.id) if after else None
    onward = replace(origin.view, oldest_first=user.preferences.oldest_first)
    if is_folded(user, onward):
        row = next_row(db, user.id, onward, story)
        return row and led_from_within(row, origin.view)
    for following in list_stories(db, user.id, onward, Cursor(story.at, story.id), limit=1).stories:
        return led_from_within(following, origin.view)
    return None
