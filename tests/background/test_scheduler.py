import threading
from datetime import timedelta
from itertools import chain, cycle, repeat

import pytest
import time_machine

from aggregator.background.failures import FAILURES_WHEN_STALLED
from aggregator.background.scheduler import Scheduler
from aggregator.background.turns import Load, Task
from aggregator.clock import utc_now
from aggregator.errors import StorageError
from tests.support import child_jobs
from tests.support.factory import NOON
from tests.support.workers import eventually

OFTEN = timedelta(milliseconds=10)


def test_a_failing_job_is_retried_and_reported_while_the_others_run(database, settings):
    failures, ticks = threading.Semaphore(0), threading.Semaphore(0)

    def fail(*_):
        failures.release()
        raise RuntimeError("broken")

    tasks = [Task("broken", OFTEN, fail), Task("sound", OFTEN, lambda *_: ticks.release())]
    with Scheduler(database, settings, tasks) as scheduler:
        for _ in range(FAILURES_WHEN_STALLED + 1):
            assert failures.acquire(timeout=30)
            assert ticks.acquire(timeout=30)
        assert scheduler.stalled_jobs() == ["broken"]
    assert "scheduler" in scheduler.stalled_jobs()


def test_leaving_tells_a_running_job_to_stop_and_waits_for_it(database, settings):
    started, outcomes = threading.Event(), []

    def work(_database, _settings, stop):
        started.set()
        outcomes.append(stop.wait(30))

    with Scheduler(database, settings, [Task("long", timedelta(hours=1), work)]):
        assert started.wait(30)

    assert outcomes == [True]


def test_a_job_with_nothing_to_do_is_not_run(database, settings):
    asked, runs = threading.Semaphore(0), []

    def nothing(*_):
        asked.release()
        return Load.NONE

    with Scheduler(database, settings, [Task("idle", OFTEN, lambda *_: runs.append(1), nothing)]):
        assert asked.acquire(timeout=30) and asked.acquire(timeout=30)

    assert runs == []


def test_a_heavy_job_that_keeps_dying_is_reported(database, settings):
    asked = threading.Semaphore(0)

    def heavy(*_):
        asked.release()
        return Load.HEAVY

    with Scheduler(database, settings, [Task("dying", OFTEN, child_jobs.die, heavy)]) as scheduler:
        for _ in range(FAILURES_WHEN_STALLED + 1):
            assert asked.acquire(timeout=60)
        assert scheduler.stalled_jobs() == ["dying"]


@pytest.mark.sqlite_only
def test_an_idle_tick_does_not_make_up_for_a_failure(database, settings):
    loads = cycle([Load.LIGHT, Load.NONE])

    with Scheduler(
        database, settings, [Task("broken", OFTEN, child_jobs.crash, lambda *_: next(loads))]
    ) as ran:
        eventually(lambda: ran.stalled_jobs() == ["broken"], 20)


@pytest.mark.sqlite_only
def test_an_idle_tick_makes_up_for_failing_to_look_for_work(database, settings):
    mended = threading.Event()
    task = Task("idle", OFTEN, child_jobs.crash, lambda *_: Load.NONE if mended.is_set() else 1 / 0)

    with Scheduler(database, settings, [task]) as scheduler:
        eventually(scheduler.stalled_jobs, 20)
        mended.set()
        eventually(lambda: not scheduler.stalled_jobs(), 20)


@pytest.mark.sqlite_only
def test_a_job_that_hangs_is_reported_and_run_again_and_can_write_no_more(database, settings):
    wake, recover, refusals = threading.Event(), threading.Event(), []

    def hang(database, _settings, _stop):
        wake.wait(60)
        with pytest.raises(StorageError) as refusal, database.write():
            pass
        refusals.append(refusal)

    turns = chain([hang], repeat(lambda _database, _settings, stop: recover.is_set() or stop.wait()))
    task = Task("hung", OFTEN, lambda *given: next(turns)(*given), deadline=timedelta(seconds=0.5))
    with Scheduler(database, settings, [task]) as scheduler:
        eventually(lambda: scheduler.stalled_jobs() == ["hung"], 30)
        recover.set()
        eventually(lambda: not scheduler.stalled_jobs(), 30)
        wake.set()
        eventually(lambda: refusals, 30)


@pytest.mark.sqlite_only
def test_leaving_does_not_wait_for_a_job_that_will_not_stop(database, settings):
    started, wake, ended = threading.Event(), threading.Event(), threading.Event()

    def hang(*_):
        started.set()
        wake.wait(60)
        ended.set()

    with Scheduler(database, settings, [Task("hung", OFTEN, hang)]):
        assert started.wait(30)

    assert not ended.is_set()
    wake.set()


@pytest.mark.sqlite_only
def test_jobs_go_on_when_the_clock_leaps_ahead_and_when_it_is_put_back(database, settings):
    years = []
    task = Task("tick", OFTEN, lambda *_: years.append(utc_now().year))

    with time_machine.travel(NOON) as clock, Scheduler(database, settings, [task]) as scheduler:
        for year in (2026, 2027, 2026):
            clock.move_to(NOON.replace(year=year))
            years.clear()
            eventually(lambda year=year: years.count(year) > 2, 30)
        assert scheduler.stalled_jobs() == []
