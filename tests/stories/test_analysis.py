import subprocess
from contextlib import closing
from threading import Event, Timer

import psutil
import pytest

from aggregator.stories import analysis
from aggregator.stories.analysis import Analyst
from aggregator.stories.group import group_items
from aggregator.values import Method
from tests.support.grouped_reports import CHOIR, COMET, FERRY, ReadingRoom
from tests.support.workers import eventually


@pytest.fixture
def room(database, settings, make, monkeypatch):
    monkeypatch.setattr(analysis, "FEWEST_FOR_CHILDREN", 3)
    monkeypatch.setattr(analysis, "_ITEMS_PER_CALL", 1)
    monkeypatch.setattr(analysis, "_CALLS_PER_CHILD", 2)
    return ReadingRoom(database, settings, make)


@pytest.fixture
def children(monkeypatch):
    """Those that were started. Set `die` on it to have each killed at once."""

    class Children(list):
        die = False

    started, start = Children(), subprocess.Popen

    def watched(*arguments, **options):
        started.append(child := start(*arguments, **options))
        if started.die:
            child.kill()
        return child

    monkeypatch.setattr(subprocess, "Popen", watched)
    return started


def analysed(room, analyst, ids):
    with room.database.read() as db:
        return list(analyst.analysed(db, ids, lambda: None))


@pytest.mark.parametrize("die", [False, True])
def test_children_give_what_one_process_would(room, children, die):
    children.die = die
    ids = [room.publish(report) for report in (FERRY + COMET) * 2]

    alone = analysed(room, Analyst(Method.TUNED), ids)
    assert len(alone) == len(ids)
    assert not children

    assert analysed(room, Analyst(Method.TUNED, cores=2), ids) == alone
    assert children and all(child.poll() is not None for child in children)


def test_a_frozen_child_does_not_keep_grouping_from_stopping(room, children):
    for report in FERRY + COMET:
        room.publish(report)
    stop = Event()
    with closing(Analyst(Method.TUNED, cores=2)) as analyst:
        analyst.get_ahead(room.database)
        eventually(lambda: children)
        psutil.Process(children[0].pid).suspend()
        Timer(0.5, stop.set).start()
        assert group_items(room.database, room.settings, stop, analyst=analyst) == 0
    assert all(child.poll() is not None for child in children)


def test_a_few_items_start_no_child(room, children):
    ids = [room.publish(report) for report in FERRY[:2]]
    analyst = Analyst(Method.TUNED, cores=2)
    analyst.get_ahead(room.database)
    assert len(analysed(room, analyst, ids)) == 2
    assert not children


def test_items_read_ahead_are_not_read_again_unless_they_were_edited(room, monkeypatch):
    ferry, edited, comet = map(room.publish, (FERRY[0], FERRY[1], COMET[0]))
    loaded, load = [], analysis.load_documents
    monkeypatch.setattr(analysis, "load_documents", lambda db, ids: loaded.extend(ids) or load(db, ids))
    with closing(Analyst(Method.TUNED, cores=2)) as analyst:
        analyst.get_ahead(room.database)
        analyst.get_ahead(room.database)
        assert loaded == [ferry, edited, comet]
        room.edit(edited, COMET[1])
        choir = room.publish(CHOIR)

        assert group_items(room.database, room.settings, analyst=analyst) == 4

    assert loaded[3:] == [edited, choir]
    assert room.stories() == [[ferry], [edited, comet], [choir]]
