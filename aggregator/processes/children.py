"""Running a job in a process of its own, which cannot hold up a page and gives its memory back at the end.

A child lives only while its parent holds its standard input open, so it ends however the parent dies.
"""

import logging
import os
import pickle
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from traceback import format_exc

from aggregator.errors import AggregatorError
from aggregator.processes.jobs import Job
from aggregator.processes.limits import lower_priority
from aggregator.processes.memory import share_one_heap
from aggregator.processes.starting import collect_garbage_rarely, start_module, take_pipes
from aggregator.settings import Settings
from aggregator.store.engine.database import Database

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
    assert child.stdin and child.stdout
    with child, ThreadPoolExecutor(1, "child") as reader:
        output = reader.submit(child.stdout.read)  # Windows cannot wait for a pipe with a timeout
        with suppress(OSError), child.stdin:  # it may have died already
            pickle.dump((job, settings), child.stdin)
            child.stdin.flush()
            while not stop.is_set() and not output.done():
                wait([output], _GLANCE_SECONDS)
        try:
            status = child.wait(SECONDS_TO_END)
        except subprocess.TimeoutExpired:  # frozen, or in code that lets no other thread run
            child.kill()
            status = 0
    if failure := output.result():
        raise pickle.loads(failure)
    if status and not stop.is_set():
        raise AggregatorError(f"Its process ended with status {status}. Is memory short?")


def _follow_parent(stop: threading.Event, pipe: int) -> None:
    os.read(pipe, 1)
    stop.set()
    time.sleep(_SECONDS_TO_STOP)
    os._exit(0)


def _serve() -> None:
    lower_priority()
    collect_garbage_rarely()
    share_one_heap()
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    orders, failures = take_pipes()
    try:
        job, settings = pickle.load(orders)
    except EOFError:
        return
    threading.Thread(target=_follow_parent, args=[stop, os.dup(orders.fileno())], daemon=True).start()
    try:
        with closing(Database(settings)) as database:
            job(database, settings, stop)
    except AggregatorError as error:
        failures.write(pickle.dumps(AggregatorError(str(error))))
    except Exception:
        failures.write(pickle.dumps(RuntimeError(f"In its own process:\n{format_exc()}")))
    with suppress(OSError):  # the parent may have died
        failures.close()


if __name__ == "__main__":
    _serve()
