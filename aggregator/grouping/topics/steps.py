"""Which waiting stories are judged together, and among which others. The worker and `group` share this."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta

from aggregator.grouping.intake import earlier, periods
from aggregator.values.topics import Member

# An affair can pause for this long. Only so much of a topic is compared, however long it has run.
REACH = timedelta(days=5)
ENTRIES_AT_ONCE = 3000
_MOST_AROUND = 6000

Between = Callable[[datetime, datetime, int], Iterable[Member]]


def take_step(waiting: Mapping[int, datetime], between: Between) -> tuple[set[int], dict[int, Member]]:
    """The newest of the waiting stories and, by item id, the members around them."""
    taken: set[int] = set()
    around: dict[int, Member] = {}
    for start, end in periods(list(waiting.values())):
        if len(around) >= _MOST_AROUND // 2:
            break
        taken.update(story_id for story_id, time in waiting.items() if time >= start)
        around |= {each.item_id: each for each in between(earlier(start, REACH), end + REACH, _MOST_AROUND)}
    return taken, around
