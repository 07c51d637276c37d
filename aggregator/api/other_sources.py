"""A story's other reports, for readers that show one item for it."""

from collections.abc import Sequence
from html import escape

from aggregator.reading.source_names import public_name
from aggregator.store.reading.stories import Entry

MAX_LINKS = 30


def also_reported_by(others: Sequence[Entry]) -> str:
    if not others:
        return ""
    lines = []
    for other in others[:MAX_LINKS]:
        title = (
            f'<a href="{escape(other.url)}">{escape(other.title)}</a>' if other.url else escape(other.title)
        )
        lines.append(f"<li>{escape(public_name(other.source))}: {title}</li>")
    if len(others) > MAX_LINKS:
        lines.append(f"<li>and {len(others) - MAX_LINKS} more</li>")
    return f"<hr><p><strong>Also reported by</strong></p><ul>{''.join(lines)}</ul>"
