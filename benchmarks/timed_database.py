"""A database that notes its longest hold on the write lock, by the clock and in processor time."""

import time
from contextlib import contextmanager

from aggregator.store.engine.database import Database


class TimedDatabase(Database):
    longest = longest_cpu = 0.0

    @contextmanager
    def write(self, share=None):
        with super().write(share) as db:
            began, cpu = time.monotonic(), time.thread_time()
            yield db
        self.longest = max(self.longest, time.monotonic() - began)
        self.longest_cpu = max(self.longest_cpu, time.thread_time() - cpu)
