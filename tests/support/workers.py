"""Workers, and the ways in which they end."""

import os
import signal
import threading
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from aggregator.store.engine.database import Database


def kill_with_children(process):
    """As when its host loses power: left alive, its children would give up their leases in good order."""
    if process.poll() is not None:
        return
    process.send_signal(signal.SIGSTOP)
    for listing in Path(f"/proc/{process.pid}/task").glob("*/children"):
        with suppress(FileNotFoundError, ProcessLookupError):
            for child in listing.read_text().split():
                os.kill(int(child), signal.SIGKILL)
    process.kill()
    process.wait()


def on_host(settings, name):
    """Processes on different hosts share nothing but the database."""
    return settings.model_copy(update={"data_dir": settings.data_dir.with_name(name)})


@contextmanager
def working(settings, tasks):
    """A worker in a thread, with connections of its own."""
    from aggregator.background.worker import Worker

    stop = threading.Event()
    with closing(Database(settings)) as database:
        thread = threading.Thread(target=Worker(database, settings, tasks).run, args=[stop])
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


def eventually(condition, seconds=120):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "It did not happen."
        time.sleep(0.05)
    return result
