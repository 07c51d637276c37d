"""Aggregator against reader and newsboat, on the same feeds in the same run.

Usage: python benchmarks/compare.py SHARED_FOLDER [ROWS...] [--scratch DIR] [--repeats N]

docs/how-it-works/performance.md explains the method. The run fences itself off from every network
but loopback, which needs root, or `unshare -r` in front of the command.
"""

import argparse
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from comparison import growth, polling, quality, reading, serving, steady
from comparison.bench import Bench
from comparison.programs import compile_aggregator, install_reader
from comparison.results import print_table, say

_FENCED = "BENCHMARK_IS_FENCED"

SECTIONS = {
    "first-poll": polling.first_poll,
    "unchanged": polling.unchanged,
    "steady": steady.steady,
    "users": steady.users,
    "growth": growth.growth,
    "large-window": growth.large_window,
    "pages": reading.pages,
    "briefing": reading.briefing,
    "search": reading.search,
    "refresh": serving.refresh,
    "memory": serving.memory,
    "cycles": serving.cycles,
    "size": polling.size,
    "quality": quality.quality,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("rows", nargs="*", help=f"any of: {' '.join(SECTIONS)} (default: all)")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir(), "aggregator-benchmarks"))
    parser.add_argument("--repeats", type=int, default=3, help="of each first poll (default: 3)")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(SECTIONS):
        parser.error(f"no such rows: {', '.join(sorted(unknown))}")
    fence = options.shared / "tools" / "loopback_only"
    if not fence.exists():
        parser.error(f"{fence} is missing")
    if not shutil.which("newsboat"):
        parser.error("newsboat is missing: apt-get install newsboat")

    if _FENCED not in os.environ:
        install_reader(options.scratch.resolve())
        os.execve(fence, [fence, sys.executable, *sys.argv], os.environ | {_FENCED: "1"})
    compile_aggregator()

    rows = []
    with ExitStack() as stack:
        bench = Bench(options.shared.resolve(), options.scratch.resolve(), options.repeats, stack)
        for name in options.rows or SECTIONS:
            say(f"{name}...")
            for row in SECTIONS[name](bench):
                say("  " + " | ".join(row))
                rows.append(row)
    print_table(rows)


if __name__ == "__main__":
    main()
