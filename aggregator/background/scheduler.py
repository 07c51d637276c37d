"""Ticks the background jobs. Due times live in the database, so a tick only says "do what is due"."""

import logging
import threading
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Self

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from aggregator.background.failures import FAILURES_WHEN_STALLED, Failures
from aggregator.background.turns import Task, Turn
from aggregator.clock import utc_now
from aggregator.processes.memory import give_back_memory
from aggregator.settings import Settings
from aggregator.store.engine.database import Database

_LONGEST_PAUSE = timedelta(minutes=1)
_HEARTBEAT = timedelta(seconds=2)
_TIDYING = timedelta(seconds=30)
_SILENCE_WHEN_DEAD = timedelta(seconds=30)


class _Every(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own interval would list every tick that was missed when the clock leaps ahead."""

    def __init__(self, interval: timedelta) -> None:
        self._interval = interval

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self._interval


class Scheduler:
    def __init__(self, database: Database, settings: Settings, tasks: Sequence[Task]) -> None:
        self._database, self._settings = database, settings
        self._stop = threading.Event()
        self._failures = Failures()
        self._beat_at = time.monotonic()
        self._watcher = threading.Thread(target=self._watch_clock, name="clock", daemon=True)
        # A job that outlasts its interval is normal here, and APScheduler warns of every tick it skips.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self._ticker = BackgroundScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(len(tasks) + 2)},
            job_defaults={"coalesce": True, "misfire_grace_time": None},
        )
        self._ticker.add_job(self._beat, _Every(_HEARTBEAT))
        self._ticker.add_job(give_back_memory, _Every(_TIDYING))
        for task in tasks:
            self._ticker.add_job(self._run, _Every(task.every), [task], next_run_time=utc_now())

    def __enter__(self) -> Self:
        self._ticker.start()
        self._watcher.start()
        return self

    def __exit__(self, *_failure: object) -> None:
        self.stop()
        self._watcher.join()
        self._ticker.shutdown(wait=True)

    def stop(self) -> None:
        """Tell the jobs to end, without waiting for them."""
        self._stop.set()

    def stalled_jobs(self) -> list[str]:
        stalled = self._failures.stalled()
        if not self._ticker.running or time.monotonic() - self._beat_at > _SILENCE_WHEN_DEAD.total_seconds():
            stalled.append("scheduler")
        return stalled

    def _beat(self) -> None:
        self._beat_at = time.monotonic()

    def _watch_clock(self) -> None:
        """APScheduler would wait until a clock that was put back had caught up."""
        while not self._stop.wait(_HEARTBEAT.total_seconds()):
            for job in self._ticker.get_jobs():
                if job.next_run_time > job.trigger.get_next_fire_time(None, utc_now()):
                    job.modify(next_run_time=utc_now())

    def _run(self, task: Task) -> None:
        if self._stop.is_set():
            return
        try:
            self._failures.watch(task.name, Turn(task, self._database, self._settings), self._stop)
        except Exception:
            if self._failures[task.name] >= FAILURES_WHEN_STALLED:  # each try may cost a process
                self._stop.wait(min(task.every * self._failures[task.name], _LONGEST_PAUSE).total_seconds())
