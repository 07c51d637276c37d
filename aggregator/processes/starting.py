"""Starting child processes. `multiprocessing` would leave them running after their parent was killed."""

import gc
import os
import subprocess
import sys


def start_module(name: str) -> subprocess.Popen[bytes]:
    """Run one of our modules as a program, with pipes to and from it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        process_group=0,  # Ctrl-C is for the parent to handle
    )


def collect_garbage_rarely() -> None:
    """Importing makes many objects and little garbage: collecting it took a fifth of a short command."""
    gc.set_threshold(50_000)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
