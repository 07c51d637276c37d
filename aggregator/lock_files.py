"""Files that exist to be locked. The system drops a lock when its process ends, however it ends."""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from aggregator.lazy import lazy

if TYPE_CHECKING:
    import filelock
else:  # most commands lock nothing
    filelock = lazy("filelock")


class LockedFile:
    """Unlike `filelock.FileLock`, it leaves no file behind: there is one for each job and each host."""

    def __init__(self, path: Path) -> None:
        """Makes the file if need be. Raises BlockingIOError if another holds it."""
        self._path = path
        with ExitStack() as unless_locked:
            self._file = unless_locked.enter_context(path.open("ab", buffering=0))
            if not filelock.lock_descriptor(self._file.fileno(), blocking=False) or self._was_removed():
                raise BlockingIOError(0, "another process holds it")
            unless_locked.pop_all()

    def release(self) -> None:
        if sys.platform == "win32":  # where a file stays for as long as anybody has it open
            self._file.close()
        with suppress(OSError):
            self._path.unlink()
        self._file.close()

    def _was_removed(self) -> bool:
        """By its last holder, between our opening and our locking it."""
        try:
            return not os.path.samestat(os.fstat(self._file.fileno()), self._path.stat())
        except FileNotFoundError:
            return True
