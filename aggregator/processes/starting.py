"""Starting child processes. `multiprocessing` would leave them running after their parent was killed."""

import gc
import os
import subprocess
import sys
from pathlib import Path
from typing import IO

# Ctrl-C is for the parent to handle, so a child gets a process group of its own.
if sys.platform == "win32":
    _CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _CREATION_FLAGS = 0


def start_module(name: str) -> subprocess.Popen[bytes]:
    """Run one of our modules as a program, with pipes to and from it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        process_group=0,
        creationflags=_CREATION_FLAGS,
    )


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """A child's pipes from and to its parent, moved to where no library will come across them.

    A stray print would corrupt the answers. On Windows, loading a library waits for whoever reads the input.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    sys.stdout = sys.stderr
    return pipes


def collect_garbage_rarely() -> None:
    """Importing makes many objects and little garbage: collecting it took a fifth of a short command."""
    gc.set_threshold(50_000)
