"""A story's other reports and a topic's other stories, for readers that show one item for them."""

from collections.abc import Sequence
from html import escape

from aggregator.reading.source_names import public_name
from aggregator.store.reading.stories import Entry

MAX_LINKS = 30


def also_reported_by(others: Sequence[Entry]) -> str:
    lines = list(map(_line, others[:MAX_LINKS]))
    if len(others) > MAX_LINKS:
        lines.append(f"<li>and {len(others) - MAX_LINKS} more</li>")
    return _section("Also reported by", lines)


def more_in_topic(leads: Sequence[Entry]) -> str:
    """None is left out, since each is news of its own."""
    return _section("More in this topic", list(map(_line, leads)))


def _line(entry: Entry) -> str:
    title = f'<a href="{escape(entry.url)}">{escape(entry.title)}</a>' if entry.url else escape(entry.title)
    return f"<li>{escape(public_name(entry.source))}: {title}</li>"


def _section(heading: str, lines: list[str]) -> str:
    return f"<hr><p><strong>{heading}</strong></p><ul>{''.join(lines)}</ul>" if lines else ""
