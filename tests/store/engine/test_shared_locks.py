import subprocess
import sys

from tests.support.workers import eventually

HOLD = """
import sys
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
locks = Database(Settings(data_dir=sys.argv[1], database_url=sys.argv[2])).locks
print(locks.try_lock("held"), locks.try_lock("given up"), locks.try_lock("ours"), end=" ")
print(locks.unlock("given up"), flush=True)
sys.stdin.read()
"""


def test_a_lock_has_one_holder_and_ends_with_its_process(database, settings):
    locks = database.locks
    assert locks.try_lock("ours") and not locks.try_lock("ours")
    command = [sys.executable, "-c", HOLD, settings.data_dir, settings.database_url.get_secret_value()]

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdout.readline().split()[:3] == ["True", "True", "False"]
        assert locks.try_lock("given up") and not locks.try_lock("held")
        other.kill()

    eventually(lambda: locks.try_lock("held"))
