"""A topic's page, its stances and its moves."""

from aggregator.clock import utc_now
from aggregator.topics.moves import move_out
from aggregator.topics.stances import set_stance
from aggregator.values.topics import Stance
from tests.support.walk import Route


def a_topic(world):
    topic_id = world.make.topic(world.user, world.story_id, world.other_story_id)
    with world.database.write() as db:
        set_stance(db, world.user.id, topic_id, Stance.FOLLOWED, utc_now())
    return {"topic_id": topic_id}


def a_move(world):
    a_topic(world)
    with world.database.write() as db:
        return {"move_id": move_out(db, world.user.id, world.other_story_id, utc_now())}


def what_was_shown(world):
    return a_topic(world) | {"shown": world.other_story_id, "stories": world.story_id}


ROUTES = [
    Route("GET /topics/{topic_id}", values=a_topic),
    Route("POST /topics/{topic_id}/read", values=what_was_shown),
    Route("POST /topics/{topic_id}/stance/{name}", values=lambda world: a_topic(world) | {"name": "muted"}),
    Route("GET /stories/{story_id}/topic", values=a_topic),
    Route("POST /stories/{story_id}/topic/{other_story_id}"),
    Route("POST /stories/{story_id}/topic/none", values=a_topic),
    Route("POST /topics/moves/{move_id}/undo", values=a_move),
    Route("GET /settings/topics", values=a_move),
]
