"""These tests run the real command. FAULT_SEED and FAULT_ROUNDS vary them."""

import os
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.newsroom import Newsroom


@pytest.fixture(autouse=True)
def _no_article_pages(_own_environment, monkeypatch):
    """The items link to hosts that are not ours to ask."""
    monkeypatch.setenv("AGGREGATOR_PAGES__FETCH", "never")


@pytest.fixture
def seed():
    return int(os.environ.get("FAULT_SEED", "1"))


@pytest.fixture
def user(make):
    return make.user(is_admin=True)


@pytest.fixture
def newsroom(make, user, seed):
    # The padding takes a poll past the size from which it parses in child processes.
    with Newsroom(feeds=16, seed=seed, padding=70_000) as running:
        for url in running.urls:
            make.feed(user, url, allow_private=True)
        running.publish(5)
        yield running
        running.open.set()


@pytest.fixture
def start(cli):
    """Starts the command in the background. Whatever still runs at the end of the test is killed."""
    with ExitStack() as stack:

        def begin(*arguments):
            process = subprocess.Popen([*cli.line, *arguments], stderr=subprocess.PIPE, text=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield begin
