"""Rows of stories and the sidebar are most of a page's work, so one that is unchanged is not drawn again."""

from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached
from jinja2 import Environment

_CHARACTERS_KEPT = 1_000_000


def fragment_drawer(templates: Environment) -> Callable[[str, NamedTuple], str]:
    """Each app has its own. A fragment is found by all that its template is given, so none goes stale."""

    @cached(LRUCache[object, str](_CHARACTERS_KEPT, getsizeof=len), key=lambda *given: given, lock=Lock())
    def draw(template: str, values: NamedTuple) -> str:
        return templates.get_template(template).render(values._asdict())

    return draw
