import subprocess
import sys
from datetime import timedelta
from inspect import signature
from pkgutil import resolve_name
from threading import Event

import pytest

from aggregator.background.tasks import TASKS
from aggregator.background.turns import Load
from aggregator.clock import utc_now
from aggregator.stories.forming import form_waiting
from aggregator.stories.group import group_items
from aggregator.stories.score_items import score_next_batch


def load_of(name, database, settings):
    [task] = (task for task in TASKS if task.name == name)
    with database.read() as db:
        return task.load(db, settings)


def test_with_nothing_to_do_only_pruning_starts_a_process(database, settings, make):
    make.user()
    assert [task.name for task in TASKS if load_of(task.name, database, settings) is Load.HEAVY] == ["prune"]


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_each_task_names_a_function_that_runs_with_what_it_is_offered(task, database, settings, make):
    make.user()
    assert "stop" in signature(resolve_name(task.run.function)).parameters
    task.run(database, settings, Event())


def test_even_a_small_poll_stays_out_of_the_server(database, settings, make):
    make.feed(make.user())
    assert load_of("poll", database, settings) is Load.HEAVY


def test_grouping_waits_for_a_large_poll_but_not_for_long(database, settings, make):
    alice = make.user()
    feed = make.feed(alice)
    make.item(feed, arrived=utc_now())
    assert load_of("group", database, settings) is Load.HEAVY

    for _ in range(20):
        make.feed(alice)
    assert load_of("group", database, settings) is Load.NONE

    group_items(database, settings)
    make.item(feed, arrived=utc_now() - timedelta(minutes=5))
    assert load_of("group", database, settings) is Load.HEAVY


def test_grouping_that_was_cut_short_before_its_topics_is_taken_up_again(database, settings, make):
    make.item(make.feed(make.user()))
    score_next_batch(database, settings, Event())
    form_waiting(database)
    assert load_of("group", database, settings) is Load.HEAVY

    group_items(database, settings)
    assert load_of("group", database, settings) is Load.NONE


def test_looking_for_work_imports_nothing_heavy():
    program = "import sys, aggregator.background.tasks; print(*{'numpy', 'lxml', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
