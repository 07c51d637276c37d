"""A reader's "move to this topic" and "not this topic". The caller's write transaction holds each whole."""

from datetime import datetime

from aggregator.errors import InputError, NotFoundError
from aggregator.store.accounts.users import get_user
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import get_story
from aggregator.store.topics.membership import current_topic_id, current_topic_ids, stories_of_topics
from aggregator.store.topics.moves import add_move, delete_move, list_moves
from aggregator.store.topics.queue import queue_stories_for_topics
from aggregator.topics.membership import change_topics, stand_alone


def move_in(db: Connection, user_id: int, story_id: int, topic_id: int, now: datetime) -> int:
    """Put a story in a topic for good. Returns the move's id."""
    story, topic_id = get_story(db, user_id, story_id), current_topic_id(db, user_id, topic_id)
    if not get_user(db, user_id).preferences.grouping:
        raise InputError("Grouping is turned off in your settings. Turn it on first.")
    if story.topic_id == topic_id:
        return _repeated(db, user_id, story.id, topic_id, "This story is already in that topic.")
    move_id = add_move(db, user_id, story.lead.id, story.topic_id, topic_id, now)
    change_topics(db, user_id, {story.id: topic_id})
    queue_stories_for_topics(db, [story.id])
    return move_id


def move_out(db: Connection, user_id: int, story_id: int, now: datetime) -> int:
    """Make a story stand alone for good. Returns the move's id."""
    story = get_story(db, user_id, story_id)
    if stories_of_topics(db, user_id, [story.topic_id])[story.topic_id] == [story.id]:
        return _repeated(db, user_id, story.id, None, "This story already stands alone.")
    move_id = add_move(db, user_id, story.lead.id, story.topic_id, None, now)
    stand_alone(db, user_id, {story.id})
    return move_id


def undo_move(db: Connection, user_id: int, move_id: int) -> int:
    """Put the story back, unless it was moved again since. Returns its id."""
    moves = list_moves(db, user_id)
    move = next((each for each in moves if each.id == move_id), None)
    if move is None:
        raise NotFoundError("There is no such move. It may have been undone already.")
    delete_move(db, move)
    is_latest = not any(each.story_id == move.story_id and each.id > move.id for each in moves)
    if is_latest and get_user(db, user_id).preferences.grouping:
        back = current_topic_ids(db, user_id, [move.from_topic_id]).get(move.from_topic_id, move.topic_id)
        if back == move.topic_id:  # the topic that it left is no more
            stand_alone(db, user_id, {move.story_id})
        else:
            change_topics(db, user_id, {move.story_id: back})
        queue_stories_for_topics(db, [move.story_id])
    return move.story_id


def _repeated(db: Connection, user_id: int, story_id: int, topic_id: int | None, otherwise: str) -> int:
    """A form that is sent twice gets the move that it made the first time."""
    own = [move for move in list_moves(db, user_id) if move.story_id == story_id]
    if not own or own[-1].to_topic_id != topic_id:
        raise InputError(otherwise)
    return own[-1].id
