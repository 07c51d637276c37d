import pickle
import signal
import subprocess
import sys

import pytest

from aggregator.errors import FeedError
from aggregator.polling.parsers import IN_PROCESS_BYTES, Parsers
from tests.support.http import rss

URL = "https://news.example.org/feed"


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    return started


def test_a_small_poll_starts_no_process_and_a_large_one_parses_the_same(children):
    with Parsers() as parsers:
        small = parsers.parse(rss("One"), URL, "").result()
        assert children == []
        large = parsers.parse(rss("One") + b" " * IN_PROCESS_BYTES, URL, "").result()

    assert small == large
    assert small.items[0].title == "One"
    assert [child.poll() is not None for child in children] == [True]


def test_a_dead_child_costs_one_feed(children, monkeypatch):
    monkeypatch.setattr("aggregator.polling.parsers._MAX_PROCESSES", 1)
    with Parsers() as parsers:
        parsers.isolate()
        assert isinstance(parsers.parse(b"not a feed", URL, "").result(), FeedError)
        children[0].kill()

        assert "crashed" in str(parsers.parse(rss("One"), URL, "").result())
        assert parsers.parse(rss("Two"), URL, "").result().items[0].title == "Two"


def test_a_child_ends_when_its_parent_is_gone(children):
    with Parsers() as parsers:
        parsers.isolate()
        parsers.parse(rss("One"), URL, "").result()
        children[0].stdin.close()

        assert children[0].wait(20) == 0


def test_a_child_ends_itself_past_its_limit_of_processor_time():
    program = "from aggregator.polling import parse_worker as w; w.MAX_CPU_SECONDS = 0.001; w.serve()"
    task = pickle.dumps((rss(*map(str, range(5000))), URL, ""))

    done = subprocess.run([sys.executable, "-c", program], input=task, capture_output=True, timeout=60)

    assert done.returncode == -signal.SIGPROF
