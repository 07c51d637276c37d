import threading
from datetime import timedelta

from aggregator.background.scheduler import FAILURES_WHEN_STALLED, Load, Scheduler, Task
from tests.support import child_jobs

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
