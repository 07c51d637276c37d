"""Jobs for a child process, which must be able to import them. As a program, it runs `hang` in one."""

import os
import signal
import sys
import threading
import time

from aggregator.errors import StorageError
from aggregator.processes.children import run_in_child
from aggregator.settings import Settings


def describe_process(_database, settings, _stop):
    settings.data_dir.mkdir(exist_ok=True)
    (settings.data_dir / "process").write_text(f"{os.getpid()} {os.nice(0)}")


def refuse(*_):
    raise StorageError("No room.")


def crash(*_):
    return 1 / 0


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def await_stop(_database, settings, stop):
    (settings.data_dir / "started").touch()
    if stop.wait(30):
        (settings.data_dir / "stopped").touch()


def freeze(_database, settings, _stop):
    (settings.data_dir / "started").write_text(str(os.getpid()))
    os.kill(os.getpid(), signal.SIGSTOP)


def hang(*_):
    print("started", flush=True)
    time.sleep(60)


if __name__ == "__main__":
    from tests.support import child_jobs

    run_in_child(child_jobs.hang, Settings(data_dir=sys.argv[1]), threading.Event())
