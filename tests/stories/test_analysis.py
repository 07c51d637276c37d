import subprocess
from datetime import timedelta

import pytest

from aggregator.grouping.documents import Document
from aggregator.stories import analysis
from aggregator.values import Method
from tests.support.factory import NOON
from tests.support.grouped_reports import COMET, FERRY

DOCUMENTS = [
    Document(number, "1", NOON + timedelta(minutes=number), title, text, f"https://example.org/{number}")
    for number, (title, text) in enumerate((FERRY + COMET) * 5)
]


@pytest.mark.parametrize("children_die", [False, True])
def test_children_give_what_one_process_would(monkeypatch, children_die):
    started, start = [], subprocess.Popen

    def watched(*arguments, **options):
        started.append(child := start(*arguments, **options))
        if children_die:
            child.kill()
        return child

    monkeypatch.setattr(subprocess, "Popen", watched)
    monkeypatch.setattr(analysis, "ITEMS_PER_CHILD", 1)
    monkeypatch.setattr(analysis, "_ITEMS_PER_CALL", 2)

    alone = list(analysis.analyse_all(DOCUMENTS, len(DOCUMENTS), Method.TUNED, {}, cores=1))
    assert not started
    helped = list(analysis.analyse_all(DOCUMENTS, len(DOCUMENTS), Method.TUNED, {}, cores=2))

    assert helped == alone
    assert started and all(child.poll() is not None for child in started)
