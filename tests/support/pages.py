"""Article pages for a loopback web."""

from html import escape

from aggregator.values import Link
from tests.support.http import reply

HTML = {"Content-Type": "text/html; charset=utf-8"}


def article(title, *links, head="", paragraphs=None):
    """A page about `title` whose running text cites each link, given as a Link or an address."""
    paragraphs = paragraphs or [
        f"{title}, according to the people who were there on the day and saw all of it.",
        f"Others had expected as much, and were not at all surprised to hear: {title}.",
        f"There will be more to say about this when the next edition appears. {title}.",
    ]
    text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    for link in (each if isinstance(each, Link) else Link(each, "an earlier report") for each in links):
        text += (
            f'<p>Those who want the whole history can find it in <a href="{link.url}">{link.anchor}</a>.</p>'
        )
    return reply(
        f"<html><head><title>{escape(title)}</title>{head}</head><body><nav><a href='/world'>World</a></nav>"
        f"<article>{text}</article></body></html>",
        headers=HTML,
    )


def paths(server):
    return [request.path for request in server.requests]
