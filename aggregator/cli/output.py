"""Results go to standard output; progress and remarks go to standard error."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from aggregator.lazy import lazy

if TYPE_CHECKING:
    from aggregator.cli import terminal
else:  # a command run by a script does without Rich
    terminal = lazy("aggregator.cli.terminal")

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LINES = 5


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row))


def printable(text: object) -> str:
    """A feed's text must not be able to steer the terminal."""
    return _CONTROL.sub(" ", str(text))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    terminal.draw_table(headings, (["" if cell is None else printable(cell) for cell in row] for row in rows))


def say(remark: str) -> None:
    print(printable(remark), file=sys.stderr)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `report(done, total)`: a bar on a terminal, and elsewhere a line every few seconds."""
    if sys.stderr.isatty():
        with terminal.progress_bar(label) as advance:
            yield advance
        return
    last_line = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            say(f"{label}: {done} of {total}")

    yield report
