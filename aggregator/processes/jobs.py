"""A job that is known by name, so that only the process that runs it imports it."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from pkgutil import resolve_name
from threading import Event

from aggregator.clock import utc_now
from aggregator.settings import Settings
from aggregator.store.engine.database import Database

Job = Callable[[Database, Settings, Event], object]


@dataclass(frozen=True, slots=True)
class NamedJob:
    """Calls "module:function" with whichever of `database`, `settings`, `now` and `stop` it takes."""

    function: str

    def __call__(self, database: Database, settings: Settings, stop: Event) -> None:
        run = resolve_name(self.function)
        offered = {"database": database, "settings": settings, "now": utc_now(), "stop": stop}
        run(**{name: offered[name] for name in signature(run).parameters if name in offered})
