"""Ticks the background jobs. Due times live in the database, so a tick only says "do what is due"."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, timedelta
from enum import Enum, auto
from typing import Self

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from aggregator.background.failures import Failures
from aggregator.clock import utc_now
from aggregator.processes.children import run_in_child
from aggregator.processes.jobs import Job
from aggregator.settings import Settings
from aggregator.store.engine.database import Connection, Database

FAILURES_WHEN_STALLED = 3
_LONGEST_PAUSE = timedelta(minutes=1)
_HEARTBEAT = timedelta(seconds=2)
_SILENCE_WHEN_DEAD = timedelta(seconds=30)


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

    def perform(self, database: Database, settings: Settings, stop: threading.Event) -> None:
        with database.read() as db:
            load = self.load(db, settings)
        if load is Load.HEAVY:
            run_in_child(self.run, settings, stop)
        elif load is Load.LIGHT:
            self.run(database, settings, stop)


class Scheduler:
    def __init__(self, database: Database, settings: Settings, tasks: Sequence[Task]) -> None:
        self._database, self._settings = database, settings
        self._stop = threading.Event()
        self._failures = Failures()
        self._beat_at = utc_now()
        # A job that outlasts its interval is normal here, and APScheduler warns of every tick it skips.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self._ticker = BackgroundScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(len(tasks) + 1)},
            job_defaults={"coalesce": True, "misfire_grace_time": None},
        )
        self._ticker.add_job(self._beat, "interval", seconds=_HEARTBEAT.total_seconds())
        for task in tasks:
            seconds = task.every.total_seconds()
            self._ticker.add_job(self._run, "interval", [task], seconds=seconds, next_run_time=utc_now())

    def __enter__(self) -> Self:
        self._ticker.start()
        return self

    def __exit__(self, *_failure: object) -> None:
        self._stop.set()
        self._ticker.shutdown(wait=True)

    def stalled_jobs(self) -> list[str]:
        stalled = [name for name, count in list(self._failures.items()) if count >= FAILURES_WHEN_STALLED]
        if not self._ticker.running or utc_now() - self._beat_at > _SILENCE_WHEN_DEAD:
            stalled.append("scheduler")
        return stalled

    def _beat(self) -> None:
        self._beat_at = utc_now()

    def _run(self, task: Task) -> None:
        try:
            task.perform(self._database, self._settings, self._stop)
        except Exception as error:
            self._failures.note(task.name, error)
            if self._failures[task.name] >= FAILURES_WHEN_STALLED:  # each try may cost a process
                self._stop.wait(min(task.every * self._failures[task.name], _LONGEST_PAUSE).total_seconds())
        else:
            self._failures.forget(task.name)
