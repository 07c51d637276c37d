from datetime import timedelta
from runpy import run_path

from alembic.migration import MigrationContext
from alembic.operations import Operations

from aggregator.clock import utc_now
from aggregator.store.engine.migrate import MIGRATIONS
from aggregator.store.reading.read_state import mark_stories_read, star_entries
from aggregator.stories.corrections import separate
from tests.support.grouped_reports import CHOIR, COMET, FERRY, ReadingRoom


def test_an_upgrade_groups_the_last_week_again_and_keeps_what_the_reader_did(database, settings, make):
    room, now = ReadingRoom(database, settings, make), utc_now()
    ferry, late, taken_out, choir, comet, missed = (
        room.publish(report, published=now) for report in (*FERRY, CHOIR, *COMET)
    )
    old = room.publish(("Orchard replanted", "Pears replace apples."), published=now - timedelta(days=20))
    room.group()
    with database.write() as db:
        separate(db, room.user.id, taken_out, now)
        mark_stories_read(db, room.user.id, [ferry], now, shown_up_to=ferry)
        star_entries(db, room.user.id, [choir], now)
    # An earlier version's wrong merge and missed one.
    make.story(room.user, ferry, late, choir)
    make.story(room.user, missed)

    [migration] = (MIGRATIONS / "versions").glob("*_held_stories.py")
    with database.write() as db, Operations.context(MigrationContext.configure(db)):
        db.exec_driver_sql("ALTER TABLE entries DROP COLUMN held")
        run_path(migration)["upgrade"]()

    assert room.group() == 6
    assert room.stories() == [[ferry, late], [taken_out], [choir], [comet, missed], [old]]
    assert [key for key, *_ in room.stories() if room.story(key).unread] == [taken_out, comet, old]
    assert room.story(choir).starred
