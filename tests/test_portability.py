"""Faults that only another Python or another system would show."""

import re
from pathlib import Path

SOURCES = sorted(Path(__file__).parents[1].glob("aggregator/**/*.py"))


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python, 3.11.2, mismatches these. `(?>(?:a|b)*)` means the same, and works."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")

    assert SOURCES
    assert [path.name for path in SOURCES if possessive.search(path.read_text("utf-8"))] == []
