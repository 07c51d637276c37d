import os
import signal

import psutil
import pytest

from aggregator.errors import InputError
from aggregator.processes.aside import aside, calling_aside
from tests.support.workers import eventually

process_id = aside("os:getpid")


def test_calls_share_one_child_but_only_within_the_block():
    with calling_aside():
        child = process_id()
        assert process_id() == child != os.getpid()
    assert not psutil.pid_exists(child)
    assert process_id() == os.getpid()


def test_the_child_ends_when_idle_and_the_next_call_starts_another():
    with calling_aside(idle_seconds=0.05):
        first = process_id()
        eventually(lambda: not psutil.pid_exists(first))
        assert process_id() not in (first, os.getpid())


def test_a_killed_child_costs_no_answer_and_is_replaced():
    with calling_aside():
        first = process_id()
        os.kill(first, signal.SIGKILL)
        assert process_id() not in (first, os.getpid())


def test_a_frozen_child_costs_no_answer_and_is_replaced():
    with calling_aside(patience_seconds=2):
        first = eventually(lambda: (found := process_id()) != os.getpid() and found)
        psutil.Process(first).suspend()
        assert process_id() == os.getpid()
        assert not psutil.pid_exists(first)
        eventually(lambda: process_id() != os.getpid())


def refuse():
    raise InputError(os.getpid())


def test_an_expected_error_is_not_met_again_in_the_caller():
    with calling_aside(), pytest.raises(InputError) as refusal:
        aside(f"{__name__}:refuse")()
    assert refusal.value.args != (os.getpid(),)


def test_an_error_reaches_the_caller_and_spares_the_child():
    with calling_aside():
        child = process_id()
        with pytest.raises(ValueError, match="ferry"):
            aside("builtins:int")("ferry")
        assert process_id() == child
