"""When each user's stories are formed, and how they are stored."""

import random
import time
from collections.abc import Mapping
from threading import Event

from aggregator.store.engine.batches import MAX_ID
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.shares import of_users
from aggregator.store.grouping.members import keep_read, mark_placed, unplaced_entries, users_with_unlinked
from aggregator.store.items.entries import assign_stories
from aggregator.stories.plans import Plan, is_current, plan_around
from aggregator.topics.membership import follow_stories

ENTRIES_AT_ONCE = 2000
_LEAST_COST_OF_A_USER = 80  # in entries
PAUSE_SECONDS = 0.01  # between steps, so that a reader who marks something gets a turn to write


def form_waiting(database: Database, stop: Event | None = None) -> None:
    """Place every entry that waits. Each step is small and one transaction, so no story is ever half made."""
    with database.read() as db:
        users = users_with_unlinked(db)
    random.shuffle(users)  # so that two workers seldom take the same one
    # Each user's limit moves down, so that entries of unscored items are passed only once.
    up_to = dict.fromkeys(users, MAX_ID)
    while up_to and not (stop and stop.is_set()):
        with database.read() as db:  # a very large story takes seconds, for which no writer should wait
            plans = _plan_some(db, up_to)
        if plans:
            with database.write(of_users(*(plan.user_id for plan in plans))) as db:
                for plan in plans:
                    current = plan if is_current(db, plan) else plan_around(db, plan.user_id, plan.seeds)
                    keep_read(db, current.parted_from_read())
                    _apply(db, current)
            if up_to:
                time.sleep(PAUSE_SECONDS)


def form_around(
    db: Connection, user_id: int, entry_ids: list[int], shown_in: Mapping[int, int] | None = None
) -> None:
    """Form the stories of these entries at once, as if some of them had been `shown_in` other stories."""
    _apply(db, plan_around(db, user_id, entry_ids, shown_in))


def _plan_some(db: Connection, up_to: dict[int, int]) -> list[Plan]:
    """Users with few entries share a step: during a poll, the wait for a turn outlasts the work."""
    plans, room = [], ENTRIES_AT_ONCE
    while up_to and room > 0:
        user_id, limit = next(iter(up_to.items()))
        waiting = unplaced_entries(db, user_id, limit, ENTRIES_AT_ONCE)
        if waiting:
            plans.append(plan_around(db, user_id, waiting))
        if len(waiting) == ENTRIES_AT_ONCE:
            up_to[user_id] = waiting[-1]
        else:
            del up_to[user_id]
        room -= max(len(waiting), _LEAST_COST_OF_A_USER)
    return plans


def _apply(db: Connection, plan: Plan) -> None:
    follow_stories(db, plan.user_id, assign_stories(db, plan.user_id, plan.stories))
    mark_placed(db, plan.seeds)
