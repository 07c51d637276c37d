"""What a child process may take from the machine, in the terms that each system has."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

if sys.platform == "win32":
    import faulthandler

    import psutil
else:
    import os
    import resource
    import signal

_NICENESS = 5
_CLOCK_SECONDS_PER_CPU_SECOND = 3


def lower_priority() -> None:
    """Pages come first."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)


def limit_memory(most_bytes: int) -> None:
    """Only Linux enforces it."""
    if sys.platform != "win32":
        with suppress(ValueError, OSError):  # the limit may be lower already, or not supported
            if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
                resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))


@contextmanager
def ended_after(cpu_seconds: float) -> Iterator[None]:
    """Ends this process if the block takes longer, even in code that lets no other thread run."""
    if sys.platform == "win32":  # which has no timer of processor time
        faulthandler.dump_traceback_later(cpu_seconds * _CLOCK_SECONDS_PER_CPU_SECOND, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        if sys.platform == "win32":
            faulthandler.cancel_dump_traceback_later()
        else:
            signal.setitimer(signal.ITIMER_PROF, 0)
