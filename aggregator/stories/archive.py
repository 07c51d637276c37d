"""What a batch reads from the database."""

from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime

from aggregator.grouping.copies.url_rules import rules_by_host
from aggregator.grouping.documents import Document
from aggregator.grouping.text.profiles import Profile, analyse, unpack
from aggregator.store.engine.database import Connection
from aggregator.store.grouping import fingerprints, scoring
from aggregator.stories.analysis import Analysed, Analyst
from aggregator.stories.documents import load_documents
from aggregator.values import Method


class StoredArchive:
    def __init__(
        self, db: Connection, method: Method, analyst: Analyst, check_stop: Callable[[], None]
    ) -> None:
        self._db, self._method, self._analyst, self._check_stop = db, method, analyst, check_stop
        self._scored: dict[int, scoring.Scored] = {}
        self.uncached: list[int] = []  # scored items whose profiles had to be made again
        self.rules = rules_by_host(fingerprints.list_url_rules(db))

    def holders_of(self, keys: Iterable[int]) -> dict[int, list[int]]:
        return fingerprints.holders_of(self._db, keys)

    def documents(self, ids: Iterable[int]) -> Iterator[Document]:
        return load_documents(self._db, ids)

    def recent_urls(self, sources: set[str]) -> list[tuple[str, str]]:
        return fingerprints.recent_urls(self._db, map(int, sources))

    def scored_between(self, start: datetime, end: datetime) -> dict[int, tuple[datetime, int | None]]:
        found = {each.id: each for each in scoring.scored_between(self._db, start, end)}
        self._scored |= found
        return {key: (each.published_at, each.scored_among) for key, each in found.items()}

    def analyse_waiting(self, ids: Collection[int]) -> Iterator[Analysed]:
        return self._analyst.analysed(self._db, ids, self._check_stop)

    def scored_profiles(self, ids: Collection[int]) -> Iterator[Profile]:
        for key in ids:
            item = self._scored.pop(key)  # so as not to hold it twice
            if known := unpack(item.profile or b"", key, str(item.feed_id), item.published_at, self._method):
                yield known
            else:
                self.uncached.append(key)
        for document in self.documents(self.uncached):
            self._check_stop()
            yield analyse(document, self._method)
