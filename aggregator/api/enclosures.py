"""Enclosures as HTML: Fever has no field for them, and NetNewsWire and Read You ignore theirs."""

from collections.abc import Iterable
from html import escape

from aggregator.reading.attachments import attachment
from aggregator.values import Enclosure


def with_enclosures(html: str, enclosures: Iterable[Enclosure]) -> str:
    for each in map(attachment, enclosures):
        url = escape(each.url)
        if f'"{url}"' in html:
            continue
        link = f'<a href="{url}">{escape(each.name)}</a>'
        if each.kind in ("audio", "video"):
            html += f'<p><{each.kind} controls preload="none" src="{url}"></{each.kind}><br>{link}</p>'
        elif each.kind != "image":
            html += f"<p>{link}</p>"
        elif "<img" not in html:  # feeds list the text's own picture again, once for each size
            html += f'<p><img src="{url}" alt=""></p>'
    return html
