import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from aggregator.errors import AggregatorError
from aggregator.processes.children import run_in_child
from tests.support import child_jobs
from tests.support.workers import eventually


def test_a_job_runs_in_another_process_at_lower_priority(database, settings):
    run_in_child(child_jobs.describe_process, settings, threading.Event())

    process_id, niceness = map(int, (settings.data_dir / "process").read_text().split())
    assert process_id != os.getpid()
    assert niceness > os.nice(0) or niceness == 19


@pytest.mark.parametrize(
    ("job", "kind", "message"),
    [
        (child_jobs.refuse, AggregatorError, "^No room.$"),
        (child_jobs.crash, RuntimeError, "ZeroDivisionError"),
        (child_jobs.die, AggregatorError, "ended with status -9"),
    ],
)
def test_a_failure_reaches_the_parent(database, settings, job, kind, message):
    with pytest.raises(kind, match=message):
        run_in_child(job, settings, threading.Event())


def run_and_stop(job, settings):
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_in_child, job, settings, stop)
        eventually((settings.data_dir / "started").exists)
        stop.set()
        running.result()


@pytest.mark.sqlite_only
def test_a_job_is_told_when_its_parent_stops(database, settings):
    run_and_stop(child_jobs.await_stop, settings)

    assert (settings.data_dir / "stopped").exists()


@pytest.mark.sqlite_only
def test_a_frozen_job_is_killed_when_its_parent_stops(database, settings):
    run_and_stop(child_jobs.freeze, settings)

    with pytest.raises(ProcessLookupError):
        os.kill(int((settings.data_dir / "started").read_text()), 0)


def test_a_job_that_will_not_stop_still_ends_with_a_killed_parent(database, settings):
    line = [sys.executable, "-m", child_jobs.__name__, str(settings.data_dir)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=environment) as parent:
        assert parent.stderr.readline() == "started\n"
        parent.send_signal(signal.SIGKILL)

        # The child shares this pipe, which therefore closes only once both are gone.
        assert parent.communicate(timeout=30)[1] == ""
