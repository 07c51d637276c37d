"""Reading items' words. It is a third of the cost of grouping, and needs no other item.

So it can be done on every core, and while a poll is still bringing more.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TYPE_CHECKING, NamedTuple

from aggregator.lazy import lazy
from aggregator.processes.pool import Pool
from aggregator.store.engine.batches import batches
from aggregator.store.engine.database import Connection, Database
from aggregator.store.grouping.fingerprints import list_url_rules
from aggregator.store.grouping.scoring import count_waiting, revisions, waiting_after
from aggregator.values import Method

if TYPE_CHECKING:
    from aggregator.grouping.text.profiles import Profile
    from aggregator.stories.analysis_worker import analyse_each
    from aggregator.stories.documents import load_documents
else:  # a poll that brings nothing needs no NumPy
    load_documents = lazy("aggregator.stories.documents:load_documents")
    analyse_each = lazy("aggregator.stories.analysis_worker:analyse_each")

FEWEST_FOR_CHILDREN = 2000  # fewer items are done before children have started and filled their caches
_MAX_CHILDREN = 4
_ITEMS_PER_CALL = 100
_CALLS_PER_CHILD = 6  # that may wait, each holding its items' texts
_MOST_AHEAD = 50_000
_GLANCE_SECONDS = 0.1

Analysed = tuple["Profile", Sequence[int]]  # with its fingerprints
_Answers = dict[int, Analysed]


class _Begun(NamedTuple):
    revision: int
    call: Future[_Answers]


class Analyst:
    """Starts children only when there is enough for them to do. Close it to end them."""

    def __init__(self, method: Method, cores: int = 1) -> None:
        self._method, self._children = method, min(cores, _MAX_CHILDREN)
        self._pool: Pool[_Answers] | None = None
        self._begun: dict[int, _Begun] = {}
        self._unanswered: set[Future[_Answers]] = set()

    def get_ahead(self, database: Database) -> None:
        """Hand the children the next items that wait to be scored, as far as they have room. Never waits."""
        if len(self._begun) >= _MOST_AHEAD or not (room := self._room()):
            return
        with database.read() as db:
            if self._has_children_for(count_waiting(db)):
                waiting = waiting_after(db, max(self._begun, default=0), room * _ITEMS_PER_CALL)
                for some in batches(waiting, _ITEMS_PER_CALL):
                    self._begin(db, some)

    def analysed(
        self, db: Connection, ids: Collection[int], check_stop: Callable[[], None]
    ) -> Iterator[Analysed]:
        """Of the items as `db` has them, which may be edited since the children read them."""
        current = revisions(db, ids)
        self._begun = {
            key: each for key, each in self._begun.items() if current.get(key, each.revision) == each.revision
        }
        unbegun = sorted(current.keys() - self._begun.keys())
        if self._has_children_for(len(unbegun)):
            for some in batches(unbegun, _ITEMS_PER_CALL):
                check_stop()
                while not self._room():
                    self._await_an_answer(check_stop)
                self._begin(db, some)
        for some in batches(sorted(current), _ITEMS_PER_CALL):
            check_stop()
            while not all(self._begun[key].call.done() for key in some if key in self._begun):
                self._await_an_answer(check_stop)
            yield from self._finish(db, some)
        while self._unanswered:  # for a later batch
            self._await_an_answer(check_stop)
        self.close()  # scoring needs the memory

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None

    def _has_children_for(self, items: int) -> bool:
        return self._pool is not None or (self._children > 1 and items >= FEWEST_FOR_CHILDREN)

    def _room(self) -> int:
        self._unanswered = {call for call in self._unanswered if not call.done()}
        return _CALLS_PER_CHILD * self._children - len(self._unanswered)

    def _await_an_answer(self, check_stop: Callable[[], None]) -> None:
        self._unanswered = wait(self._unanswered, _GLANCE_SECONDS, FIRST_COMPLETED).not_done
        check_stop()

    def _begin(self, db: Connection, ids: list[int]) -> None:
        self._pool = self._pool or Pool("aggregator.stories.analysis_worker", self._children, lambda _: {})
        call = self._pool.call(list(load_documents(db, ids)), self._method, list_url_rules(db))
        self._unanswered.add(call)
        self._begun |= {key: _Begun(revision, call) for key, revision in revisions(db, ids).items()}

    def _finish(self, db: Connection, ids: list[int]) -> list[Analysed]:
        """What no child was given, or a child failed at, is done here, where an error is seen."""
        calls = {key: self._begun.pop(key).call for key in ids if key in self._begun}
        done = {key: answer for key, call in calls.items() if (answer := call.result().pop(key, None))}
        if rest := [key for key in ids if key not in done]:
            done |= analyse_each(load_documents(db, rest), self._method, list_url_rules(db))
        return [done[key] for key in ids]
