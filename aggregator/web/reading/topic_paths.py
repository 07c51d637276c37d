"""Addresses within a topic's page. Each carries the list that it was opened from."""

from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, urlencode

from aggregator.store.reading.views import View
from aggregator.topics.outline import Place
from aggregator.web.reading.story_lists import Origin

Order = Literal["latest", "timeline"]


class TopicPath(NamedTuple):
    topic_id: int
    order: Order = "latest"
    opened_from: str = "/"

    def to(self, place: Place | None = None, order: Order | None = None) -> str:
        fields = {
            "order": "timeline" if (order or self.order) == "timeline" else "",
            "after": str(place.after) if place else "",
            "among_read": "true" if place and place.among_read else "",
            "from": "" if self.opened_from == "/" else self.opened_from,
        }
        query = urlencode({name: value for name, value in fields.items() if value})
        return f"/topics/{self.topic_id}{'?' if query else ''}{query}"

    def story(self, story_id: int) -> str:
        return Origin(View(), self.to()).link(story_id)


def topic_link(topic_id: int, origin: Origin) -> str:
    """From a story. If that was opened from a topic's page, the way there is the way back."""
    return (
        origin.path if order_within(topic_id, origin) else TopicPath(topic_id, opened_from=origin.path).to()
    )


def order_within(topic_id: int, origin: Origin) -> Order | None:
    """That of the topic's page, if a story was opened from there."""
    path, _, query = origin.path.partition("?")
    if path != TopicPath(topic_id).to():
        return None
    return "timeline" if ("order", "timeline") in parse_qsl(query) else "latest"
