"""Child processes that each call one function for their parent, so that a job can use every core.

ProcessPoolExecutor would not do: one crash fails all its tasks, and its children outlive a killed parent.
"""

import pickle
import subprocess
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, Generic, Self, TypeVar

from aggregator.processes.starting import collect_garbage_rarely, start_module, take_pipes

Result = TypeVar("Result")


class Pool(Generic[Result]):
    """`module` is a program that calls `answer_calls`. Children start when needed, and end with the block.

    If one cannot start (with that OSError) or dies (with None), `otherwise` gives the result of its call.
    """

    def __init__(self, module: str, count: int, otherwise: Callable[[OSError | None], Result]) -> None:
        self._module, self._otherwise = module, otherwise
        self._threads = ThreadPoolExecutor(count, "pool")
        self._children: dict[int, subprocess.Popen[bytes]] = {}  # by the thread that drives each
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children.values():
            _reap(child)

    def call(self, *arguments: object) -> Future[Result]:
        return self._threads.submit(self._call_child, arguments)

    def _call_child(self, arguments: tuple[object, ...]) -> Result:
        try:
            child = self._own_child()
        except OSError as error:
            return self._otherwise(error)
        assert child.stdin and child.stdout
        try:
            _send(arguments, child.stdin)
            result: Result = _receive(child.stdout)
        except (OSError, EOFError):
            with self._lock:
                del self._children[threading.get_ident()]
            _reap(child)
            return self._otherwise(None)
        return result

    def _own_child(self) -> subprocess.Popen[bytes]:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise InterruptedError(0, "the job has ended")
            if thread not in self._children:
                self._children[thread] = start_module(self._module)
            return self._children[thread]


def answer_calls(function: Callable[..., object]) -> None:
    """A child's life. It lasts until standard input closes, so it ends with its parent however that dies."""
    collect_garbage_rarely()
    calls, results = take_pipes()
    with suppress(EOFError, OSError), results:  # the parent has ended
        while True:
            _send(function(*_receive(calls)), results)


def _send(value: object, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError as error:
        raise EOFError from error  # the other side died in mid-message


def _reap(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    with suppress(OSError), child:  # closes the pipes and waits
        pass
