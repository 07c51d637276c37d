"""Rows of the table."""

import sys
from collections.abc import Sequence
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours: str
    against: str = ""
    ratio: str = ""
    target: str = ""
    holds: str = ""


def compared(work: str, ours: float, other: float, other_name: str, unit: str, most: float) -> Row:
    """A row that holds if `ours` is at most `most` times `other`."""
    holds = "yes" if ours <= most * other else "NO"
    against = f"{other_name}: {_figure(other)} {unit}"
    return Row(work, f"{_figure(ours)} {unit}", against, f"{ours / other:.2f}", f"{most:g}", holds)


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def print_table(rows: Sequence[Row]) -> None:
    """As Markdown, in aligned columns."""
    headings = Row("Work", "Aggregator", "Against", "Ratio", "At most", "Holds")
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    print()
    for row in (headings, ["-" * width for width in widths], *rows):
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), "|")


def say(remark: str) -> None:
    print(remark, file=sys.stderr, flush=True)
