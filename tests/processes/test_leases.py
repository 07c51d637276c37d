import subprocess
import sys
import time
from datetime import timedelta

from aggregator.clock import utc_now
from aggregator.processes import leases
from aggregator.processes.leases import Holder, leased
from aggregator.store.tables.leases import leases as table

HOLD = """
import sys
from aggregator.processes.leases import leased
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
settings = Settings(data_dir=sys.argv[1], database_url=sys.argv[2])
with leased(Database(settings), settings, "work") as granted:
    print(granted, flush=True)
    sys.stdin.read()
"""


def is_free(database, settings, name="work"):
    with leased(database, settings, name) as granted:
        return granted


def test_a_lease_has_one_holder_until_its_block_ends(database, settings):
    with leased(database, settings, "work") as granted:
        assert granted
        assert not is_free(database, settings)
        assert is_free(database, settings, "other work")

    assert is_free(database, settings)
    assert list((settings.data_dir / "locks").iterdir()) == []


def test_a_killed_holder_is_noticed_at_once(database, settings):
    command = [sys.executable, "-c", HOLD, settings.data_dir, settings.database_url.get_secret_value()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdout.readline() == "True\n"
        assert not is_free(database, settings)
        other.kill()

    with Holder(database, settings) as holder, database.write() as db:
        assert holder.claim(db, ["work"]) == ["work"]
        assert holder.abandoned == {"work"}


def test_a_lease_that_is_not_renewed_expires(database, settings, monkeypatch):
    with leased(database, settings, "work"):
        monkeypatch.setattr(leases, "utc_now", lambda: utc_now() + leases.TERM)

        assert is_free(database, settings)


def test_a_living_holder_renews(database, settings, monkeypatch):
    monkeypatch.setattr(leases, "TERM", timedelta(seconds=0.04))
    monkeypatch.setattr(leases, "utc_now", lambda: now)
    now = utc_now()
    with leased(database, settings, "work"):
        now += timedelta(hours=1)
        give_up = time.monotonic() + 20
        while _expiry(database) < now and time.monotonic() < give_up:
            time.sleep(0.01)

        assert not is_free(database, settings)


def _expiry(database):
    with database.read() as db:
        return db.execute(table.select()).one().expires_at
