"""Running a job in a process of its own, which cannot hold up a page and gives its memory back at the end.

A child lives only while its parent holds its standard input open, so it ends however the parent dies.
"""

import logging
import os
import pickle
import selectors
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from traceback import format_exc
from typing import IO

from aggregator.errors import AggregatorError
from aggregator.processes.jobs import Job
from aggregator.processes.starting import collect_garbage_rarely, start_module
from aggregator.settings import Settings
from aggregator.store.engine.database import Database

_NICENESS = 5
# Jobs keep their queues in the database, so one that is cut short loses nothing.
_SECONDS_TO_STOP = 2
SECONDS_TO_END = _SECONDS_TO_STOP + 0.5  # by then it is killed
_GLANCE_SECONDS = 0.1


def run_in_child(job: Job, settings: Settings, stop: threading.Event) -> None:
    """Returns when the job ends, and raises if it fails. `job` must be one that can be pickled."""
    try:
        child = start_module(__name__)
    except OSError as error:
        raise AggregatorError(f"A process could not be started: {error.strerror}.") from error
    with suppress(BrokenPipeError), child:
        assert child.stdin and child.stdout
        pickle.dump((job, settings), child.stdin)
        child.stdin.flush()
        _await_output(child.stdout, stop)
        try:
            failure, _ = child.communicate(timeout=SECONDS_TO_END)  # which closes its standard input
        except subprocess.TimeoutExpired as late:  # frozen, or in code that lets no other thread run
            child.kill()
            if not late.output:
                return
            failure = late.output
        if failure:
            raise pickle.loads(failure)
    if child.returncode and not stop.is_set():
        raise AggregatorError(f"Its process ended with status {child.returncode}. Is memory short?")


def _await_output(pipe: IO[bytes], stop: threading.Event) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        while not stop.is_set() and not selector.select(_GLANCE_SECONDS):
            pass


def _follow_parent(stop: threading.Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    stop.set()
    time.sleep(_SECONDS_TO_STOP)
    os._exit(0)


def _serve() -> None:
    os.nice(_NICENESS)
    collect_garbage_rarely()
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    failures, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must not be taken for a failure
    try:
        job, settings = pickle.load(sys.stdin.buffer)
    except EOFError:
        return
    threading.Thread(target=_follow_parent, args=[stop], daemon=True).start()
    try:
        with closing(Database(settings)) as database:
            job(database, settings, stop)
    except AggregatorError as error:
        failures.write(pickle.dumps(AggregatorError(str(error))))
    except Exception:
        failures.write(pickle.dumps(RuntimeError(f"In its own process:\n{format_exc()}")))
    with suppress(BrokenPipeError):
        failures.flush()


if __name__ == "__main__":
    _serve()
