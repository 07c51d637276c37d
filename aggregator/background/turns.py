"""One turn of a job: in a thread or a child process, and over by its deadline."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto

from aggregator.errors import AggregatorError
from aggregator.processes.children import SECONDS_TO_END, run_in_child
from aggregator.processes.jobs import Job
from aggregator.settings import Settings
from aggregator.store.engine.database import Connection, Database

USUAL_DEADLINE = timedelta(minutes=15)
_GLANCE_SECONDS = 0.1


class Load(Enum):
    """How much a job has to do."""

    NONE = auto()
    LIGHT = auto()  # done in a thread of this process
    HEAVY = auto()  # done in a child process


@dataclass(frozen=True, slots=True)
class Task:
    """`run` does whatever is due, returns soon after its event is set, and is safe in two processes.

    `load` is asked first, at every tick, so it must be cheap.
    """

    name: str
    every: timedelta
    run: Job
    load: Callable[[Connection, Settings], Load] = lambda db, settings: Load.LIGHT
    deadline: timedelta = USUAL_DEADLINE


class OverdueError(AggregatorError):
    """A job was ended at its deadline."""


class Turn:
    """A thread cannot be killed. One that ignores its event is left behind, and can write no more."""

    def __init__(self, task: Task, database: Database, settings: Settings) -> None:
        self.load: Load | None = None  # until it is known
        self._task, self._settings = task, settings
        self._end, self._left_behind = threading.Event(), threading.Event()
        self._database = database.writable_until(self._left_behind)
        self._outcome: Future[None] = Future()

    def take(self, stop: threading.Event) -> None:
        """Raises if the job fails or is overdue. Returns within a few seconds of `stop`, whatever it does."""
        threading.Thread(target=self._work, name=self._task.name, daemon=True).start()
        seconds = self._task.deadline.total_seconds()
        due = time.monotonic() + seconds
        while not stop.is_set() and time.monotonic() < due and not self._ends_within(_GLANCE_SECONDS):
            pass
        is_overdue = not self._outcome.done() and not stop.is_set()
        self._end.set()
        if not self._ends_within(SECONDS_TO_END + 2 * _GLANCE_SECONDS):
            self._left_behind.set()
        if is_overdue:
            raise OverdueError(f"It was ended at its deadline of {seconds:g} seconds.")
        if self._outcome.done():
            self._outcome.result()

    def _ends_within(self, seconds: float) -> bool:
        return bool(wait([self._outcome], seconds).done)

    def _work(self) -> None:
        try:
            with self._database.read() as db:
                self.load = self._task.load(db, self._settings)
            if self.load is Load.HEAVY:
                run_in_child(self._task.run, self._settings, self._end)
            elif self.load is Load.LIGHT:
                self._task.run(self._database, self._settings, self._end)
        except Exception as error:
            self._outcome.set_exception(error)
        else:
            self._outcome.set_result(None)
