"""nltk's Porter stemmer, without the rest of nltk.

`import nltk.stem.porter` first runs `nltk/__init__.py`, which loads every tagger and parser, and SciPy and
scikit-learn if they are installed: about 120 MB that a server never gets back. The stemmer needs none of it.
So its file is run with an `__import__` of its own that passes over nltk's `__init__` files. `sys.modules` is
not touched, so other threads and a later `import nltk` are unaffected.
"""

import builtins
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any


@cache
def porter_stemmer() -> Callable[[str], str]:
    try:
        module = _run_alone("nltk.stem.porter")
    except (ImportError, AttributeError, OSError, RecursionError):  # an nltk that is laid out otherwise
        module = import_module("nltk.stem.porter")
    stem: Callable[[str], str] = module.PorterStemmer().stem
    return stem


def _run_alone(name: str) -> ModuleType:
    nltk = find_spec("nltk")
    if nltk is None or nltk.origin is None:
        raise ImportError("nltk is not installed as files")
    path = Path(nltk.origin).parent.joinpath(*name.split(".")[1:])
    module = ModuleType(name)
    if not path.is_dir():
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        SourceFileLoader(name, f"{path}.py").exec_module(module)
    return module


def _import(name: str, scope: Any = None, _: Any = None, names: Sequence[str] = (), level: int = 0) -> Any:
    if name.partition(".")[0] != "nltk":
        return builtins.__import__(name, scope, None, names, level)
    module = _run_alone(name)
    for wanted in names or ():
        if not hasattr(module, wanted):
            setattr(module, wanted, _run_alone(f"{name}.{wanted}"))
    return module
