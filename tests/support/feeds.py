"""Small invented feeds."""

from base64 import b64decode

from lxml import etree

from aggregator.feeds.parsing import parse_feed

URL = "https://example.org/news/feed"
NAMESPACES = (
    'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
)


def rss(*items, head="<title>Valley Post</title><link>https://example.org/</link>"):
    listed = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0" {NAMESPACES}><channel>{head}{listed}</channel></rss>'


def atom(*entries, attributes=""):
    listed = "".join(f"<entry>{entry}</entry>" for entry in entries)
    root = f'feed xmlns="http://www.w3.org/2005/Atom" {NAMESPACES} {attributes}'
    return f"<{root}><title>Valley Post</title>{listed}</feed>"


def parse(document, content_type=""):
    return parse_feed(document.encode() if isinstance(document, str) else document, URL, content_type)


def only_item(document, content_type=""):
    (item,) = parse(document, content_type).items
    return item


def drawing_in(address):
    return etree.fromstring(b64decode(address.removeprefix("data:image/svg+xml;base64,")))
