import random
import resource

from aggregator.store.engine.database import sqlite_path
from tests.support.newsroom import assert_complete, assert_sound


def test_a_full_disk_is_a_clear_error_and_loses_nothing(cli, settings, database, newsroom, seed):
    """A limit on the size of files stands in for the disk: writes past it fail in the same way."""
    cli("poll", "--all", "--no-group")
    newsroom.publish(25)
    database.close()
    assert not sqlite_path(settings).with_suffix(".db-wal").exists()
    sizes = random.Random(seed)

    for room in (sizes.randrange(40_000, 100_000), sizes.randrange(100_000, 600_000)):
        limit = (room, room)
        done = cli(
            "poll",
            "--all",
            status=1,
            preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
        )
        assert "Cannot use the database" in done.stderr
        assert_sound(settings)
    cli("poll", "--all")

    assert_complete(settings, newsroom)
