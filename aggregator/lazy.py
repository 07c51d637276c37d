"""Loading slow or large code on first use, so that commands start quickly and the server stays small."""

from functools import partial
from pkgutil import resolve_name

from lazy_object_proxy import Proxy


def lazy(name: str) -> object:
    """Stands in for "module" or "module:function", and imports it when it is first used.

    Import the same name under `if TYPE_CHECKING`, for mypy and import-linter, and call this under `else`.
    `importlib.util.LazyLoader` would not do: before Python 3.12 it is not safe among threads.
    """
    return Proxy(partial(resolve_name, name))
