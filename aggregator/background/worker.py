"""The background jobs, taken from a Procrastinate queue that all the workers share.

Each task has a lane: its own queue, from which a worker takes one job at a time. So a long poll delays
no digest, and the next poll job goes to a worker that is not polling yet.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import partial
from threading import Event
from typing import Any

from procrastinate import App
from procrastinate.exceptions import ConnectorException, UniqueViolation
from procrastinate.jobs import Status
from procrastinate.manager import JobManager

from aggregator.background.failures import Failures
from aggregator.background.turns import Task, Turn
from aggregator.errors import StorageError
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.engine.job_queue import install_queue, queue_connector

log = logging.getLogger(__name__)

SILENCE_WHEN_DEAD = timedelta(seconds=30)
_UPKEEP_EVERY = timedelta(seconds=10)
_FAILED_JOBS_KEPT_HOURS = 24
_MOST_SECONDS_BETWEEN_LOOKS = 5
_LEAST_LEAP_SECONDS = 10


class Worker:
    def __init__(self, database: Database, settings: Settings, tasks: Sequence[Task]) -> None:
        self._database, self._settings, self._tasks = database, settings, tasks
        self._connector = queue_connector(settings)
        self._threads = ThreadPoolExecutor(len(tasks), "job")
        self._failures = Failures()
        # They would log every failure of a job, and every attempt to reconnect.
        for name in ("procrastinate", "psycopg"):
            logging.getLogger(name).setLevel(logging.CRITICAL)

    def run(self, stop: Event) -> None:
        """Work until `stop` is set and the running jobs have returned."""
        install_queue(self._database)
        # psycopg cannot use the loop that Windows has by default.
        with self._threads, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._run(stop))

    async def _run(self, stop: Event) -> None:
        asyncio.get_running_loop().set_exception_handler(self._note_stray_error)
        try:
            await self._connector.open_async()
            while not stop.is_set():
                await self._run_lanes(stop)
        finally:
            await self._connector.close_async()

    async def _run_lanes(self, stop: Event) -> None:
        """Until `stop`, or until the clock is set: Procrastinate would wait for it, or replay every tick."""
        offset, end = _clock_offset(), Event()
        lanes = [
            asyncio.create_task(self._lane(task.name, task.every, partial(self._do, task, end), end))
            for task in self._tasks
        ]
        lanes.append(asyncio.create_task(self._lane("upkeep", _UPKEEP_EVERY, self._keep_up, end)))
        while not await asyncio.to_thread(stop.wait, 1):
            offset, before = _clock_offset(), offset
            if abs(offset - before) > _LEAST_LEAP_SECONDS:
                break
        end.set()
        for lane in lanes:
            lane.cancel()  # Procrastinate then waits for the lane's job
        await asyncio.wait(lanes)

    def _note_stray_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Procrastinate leaves unclaimed the error of a job that ends while the database is away."""
        if isinstance(error := context.get("exception"), ConnectorException):
            self._failures.note("queue", _in_plain_words(error))
        else:
            loop.default_exception_handler(context)

    async def _do(self, task: Task, stop: Event) -> None:
        turn = Turn(task, self._database, self._settings)
        await asyncio.wrap_future(self._threads.submit(self._failures.watch, task.name, turn, stop))

    async def _keep_up(self) -> None:
        try:
            await _tend_queue(JobManager(self._connector))
        except Exception as error:
            self._failures.note("upkeep", _in_plain_words(error))
            raise
        self._failures.forget("upkeep")

    async def _lane(
        self, name: str, every: timedelta, work: Callable[[], Awaitable[None]], stop: Event
    ) -> None:
        # A turn that fell while no worker ran is made up for.
        app = App(connector=self._connector, periodic_defaults={"max_delay": 2 * every.total_seconds() + 1})

        @app.periodic(cron=cron_line(every))
        @app.task(name=name, queue=name, queueing_lock=name)
        async def job(timestamp: int) -> None:
            self._failures.forget("queue")
            await work()

        pause = min(every.total_seconds() / 2, _MOST_SECONDS_BETWEEN_LOOKS)
        while not stop.is_set():
            try:
                # It returns or raises only when it has lost the database.
                await app.run_worker_async(
                    queues=[name],
                    listen_notify=False,  # which would hold a connection for each lane
                    fetch_job_polling_interval=pause,
                    update_heartbeat_interval=SILENCE_WHEN_DEAD.total_seconds() / 3,
                    stalled_worker_timeout=SILENCE_WHEN_DEAD.total_seconds(),
                    delete_jobs="successful",
                    install_signal_handlers=False,
                )
            except Exception as error:
                self._failures.note("queue", _in_plain_words(error))
            if not stop.is_set():
                await asyncio.sleep(pause)
                await self._mend_queue()

    async def _mend_queue(self) -> None:
        """The database may have been restored without its queue. An error here must not end the lane."""
        try:
            with suppress(StorageError):  # still away, which the lane's next attempt reports
                await asyncio.to_thread(install_queue, self._database)
        except Exception as error:
            self._failures.note("queue repair", error)
        else:
            self._failures.forget("queue repair")


def _clock_offset() -> float:
    return time.time() - time.monotonic()


def _in_plain_words(error: Exception) -> Exception:
    if isinstance(error, ConnectorException):
        return StorageError(str(error.__cause__ or error).partition("\n")[0])
    return error


async def _tend_queue(jobs: JobManager) -> None:
    """Hand the jobs of dead workers to the living, and remove old failures."""
    silence = SILENCE_WHEN_DEAD.total_seconds()
    for job in await jobs.get_stalled_jobs(seconds_since_heartbeat=silence):
        log.warning("A worker was lost during a %s job. Another will take it up.", job.task_name)
        try:
            await jobs.retry_job(job)
        except UniqueViolation:  # the same job already waits
            await jobs.finish_job(job, Status.FAILED, delete_job=True)
    await jobs.prune_stalled_workers(silence)
    await jobs.delete_old_jobs(_FAILED_JOBS_KEPT_HOURS, include_failed=True, include_aborted=True)


def cron_line(every: timedelta) -> str:
    """A schedule that fires at least that often, down to once a second. Its sixth field is the second."""
    seconds = max(int(every.total_seconds()), 1)
    if seconds < 60:
        return f"* * * * * */{seconds}"
    if seconds < 3600:
        return f"*/{seconds // 60} * * * *"
    return f"0 */{seconds // 3600} * * *" if seconds < 86_400 else "0 0 * * *"
