"""A running `aggregator serve`: its pages, and its processes."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlencode

import psutil

from aggregator.processes import aside
from comparison.programs import ENVIRONMENT, Aggregator

_QUIET_SECONDS = 3.5  # longer than the pause between two looks for work
_KEPT_ALIVE_SECONDS = 3


class Server:
    def __init__(self, process: psutil.Process, connection: HTTPConnection) -> None:
        self._process, self._connection = process, connection
        self._used_at = time.monotonic()

    def get(self, path: str) -> str:
        if time.monotonic() - self._used_at > _KEPT_ALIVE_SECONDS:
            self._connection.close()  # it opens again by itself
        self._used_at = time.monotonic()
        self._connection.request("GET", path)
        reply = self._connection.getresponse()
        page = reply.read().decode()
        if reply.status != 200:
            sys.exit(f"{path} gave status {reply.status}")
        return page

    def post(self, path: str) -> None:
        token = re.search(r'name="csrf_token" value="(.+?)"', self.get("/"))[1]
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        self._connection.request("POST", path, urlencode({"csrf_token": token}), headers)
        reply = self._connection.getresponse()
        reply.read()
        if reply.status != 303:
            sys.exit(f"{path} gave status {reply.status}")

    def milliseconds(self, path: str) -> float:
        start = time.perf_counter()
        self.get(path)
        return 1000 * (time.perf_counter() - start)

    def megabytes(self) -> float:
        """Resident memory of it and all its descendants. What they share is counted once for each."""
        total = 0
        for process in (self._process, *self._process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / 1e6

    def wait_for_rest(self) -> None:
        """Until it has no child at all, which takes some minutes after a page that analyses text."""
        self.wait_for_jobs()
        while self._process.children():
            psutil.wait_procs(self._process.children())
            self.wait_for_jobs()

    def wait_for_jobs(self) -> None:
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < _QUIET_SECONDS:
            if any(map(_runs_a_job, self._process.children())) or self._process.cpu_percent(0.5) > 10:
                quiet_since = time.monotonic()
                time.sleep(0.1)


def _runs_a_job(child: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return aside.__name__ not in child.cmdline()
    return False


@contextmanager
def serving(ours: Aggregator) -> Iterator[Server]:
    line = ours.line("serve", "--port", 0)
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            greeting = process.stderr.readline()
            if not (address := re.search(r"http://(\S+)/", greeting)):
                sys.exit(greeting)
            with closing(HTTPConnection(address[1])) as connection:
                yield Server(psutil.Process(process.pid), connection)
        finally:
            process.terminate()
            sys.stderr.write(process.stderr.read())
