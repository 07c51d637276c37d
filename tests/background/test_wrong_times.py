import re
from dataclasses import replace
from datetime import timedelta
from threading import Event

import pytest
from sqlalchemy import insert

from aggregator.background.wrong_times import correct_stored_times
from aggregator.digest.choices import change_plan
from aggregator.processes.leases import leased
from aggregator.search.rules import Condition, Field
from aggregator.store.discovery import site_visits
from aggregator.store.engine.wrong_times import DAYS_AHEAD
from aggregator.store.feeds.polling import change_feed, feeds_to_poll
from aggregator.store.links import page_cache
from aggregator.store.outputs import digests, webhooks
from aggregator.store.tables import whole_schema
from aggregator.store.tables.base import Time
from aggregator.store.tables.leases import leases
from tests.support.factory import NOON

DAY = timedelta(days=1)


@pytest.mark.parametrize(("ahead", "is_wrong"), [(365 * DAY, True), (DAY / 200, False)])
def test_what_a_clock_that_ran_ahead_put_off_falls_due(database, settings, make, ahead, is_wrong):
    user, then = make.user(is_admin=True), NOON + ahead
    feed = make.feed(user)
    with database.write() as db:
        change_feed(db, feed.feed_id, {"next_poll_at": then})
        digests.add_outgoing(db, digests.Outgoing(user.id, "jo@example.org", b"", [], 0, 1, then))
        hook = webhooks.create_webhook(
            db, user.id, "https://example.org/hook", Condition(Field("title"), "", False)
        )
        webhooks.add_calls(db, hook.id, ["{}"], then)
        site_visits.allow_visits(db, user.id, True, then)
        page_cache.pause(db, 1, then)

    correct_stored_times(database, settings, NOON, Event())

    with database.read() as db:
        waits = (feeds_to_poll, digests.users_due, webhooks.webhooks_with_work, site_visits.users_due)
        assert [bool(due(db, NOON)) for due in waits] == [is_wrong] * len(waits)
        assert page_cache.is_paused(db, 1, NOON) != is_wrong


def test_a_digest_that_was_served_in_the_future_comes_at_its_next_usual_time(database, settings, make):
    user, then = make.user(is_admin=True), NOON + 365 * DAY
    with database.write() as db:
        digest = change_plan(db, user, digests.Plan(True, "jo@example.org", minute=7 * 60), then)
        digests.save_digest(db, replace(digest, served_at=then))

    correct_stored_times(database, settings, NOON, Event())

    with database.read() as db:
        assert digests.get_digest(db, user).due_at == NOON.replace(hour=7) + DAY


def test_a_lease_that_another_machine_took_in_the_future_is_taken_over(database, settings):
    with database.write() as db:
        db.execute(insert(leases).values(name="work", holder="far", expires_at=NOON.replace(year=2999)))

    with leased(database, settings, "work") as granted:
        assert granted


def test_every_stored_time_that_is_waited_for_has_a_bound():
    own_rules = {
        "feeds.retry_at",
        "feeds.next_poll_at",
        "server_holds.until",
        "leases.expires_at",
        "digests.due_at",
    }
    waited_for = {
        str(column)
        for table in whole_schema().tables.values()
        for column in table.c
        if isinstance(column.type, Time) and re.search("due|retry|next|until|expires", column.name)
    }

    assert waited_for - set(map(str, DAYS_AHEAD)) == own_rules
