"""What a list or a sync reads does not grow with the archive."""

import pytest
from sqlalchemy import event

from aggregator.clock import utc_now
from aggregator.store.outputs.new_entries import grouped_up_to
from aggregator.store.reading.views import PAGE_SIZE
from tests.support.reading import document
from tests.support.sync import App

_WHOLE_ARCHIVE = ("SCAN entries", "SEARCH entries USING INDEX ix_entries_user_id (user_id=?)")


@pytest.mark.sqlite_only
def test_no_query_walks_all_of_a_users_entries(site, make, database):
    feed, client, app, asked = make.feed(site.user, folder="News"), site.client(), App(site), []
    topic = make.topic(site.user, *[make.item(feed) for _ in range(PAGE_SIZE + 2)][:2])

    def note(db, cursor, sql, values, context, many):
        asked.append((sql, values))

    event.listen(database.engine, "before_cursor_execute", note)
    for path in ("/", "/folders/1", "/feeds/1", "/all"):
        client.get(document(client.get(path)).xpath("//a[@rel='next']/@href")[0]).raise_for_status()
    for path in (f"/topics/{topic}/unread", f"/counts?folded={topic}", "/briefing"):
        client.get(path).raise_for_status()
    app.unread()
    with database.read() as db:
        grouped_up_to(db, site.user.id, utc_now())
        event.remove(database.engine, "before_cursor_execute", note)
        steps = [
            (sql, step.detail)
            for sql, values in asked
            if sql.startswith("SELECT")
            for step in db.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)
        ]
    assert any("ix_entries_unlinked" in step for _, step in steps)
    assert [sql for sql, step in steps if step.startswith(_WHOLE_ARCHIVE)] == []
