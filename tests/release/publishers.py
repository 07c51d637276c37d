"""Invented feeds on loopback, with the oddities on which two versions of a parser could disagree."""

import json
from base64 import b64encode
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import count

from tests.support.http import Server, reply

FEED_LOGIN = ("member", "open sesame")
BRIDGE = (
    "Harbour bridge in Eastwick reopens after storm repairs",
    "The harbour bridge in Eastwick reopened to cars on Monday after engineers replaced forty cables that "
    "the January storm had torn loose, and the council said that tolls would stay suspended until summer.",
)
BRIDGE_RETOLD = (
    "Eastwick harbour bridge reopens as storm repairs end",
    "Cars crossed Eastwick's harbour bridge again on Monday. Engineers have replaced forty cables since "
    "the January storm, and tolls are suspended until summer, according to the council.",
)
COMET = (
    "Amateur astronomer finds a comet from her garden",
    "A retired teacher with a home-made telescope has found a comet that will pass the sun next spring, "
    "and the observatory that confirmed the sighting expects it to be visible to the naked eye for weeks.",
)
ORCHARD = ("Orchards expect a record pear harvest", "Growers credit a mild spring and plenty of bees.")
CIDER = ("Cider makers order more barrels", "Coopers cannot keep up with demand this autumn.")
CHESS = ("Schoolgirl wins the chess open", "She beat three grandmasters in a weekend.")
ADVERT = ("Sponsored: mattresses at half price", "Sleep well for less.")
LEDGER = ("Members' letter on the pension fund", "Trustees have moved a tenth of it into bonds.")
ESSAY = ("Why lighthouses still matter", "The opening lines only.")
ESSAY_IN_FULL = "Keepers trimmed the wicks through every gale, and sailors steered home by their work."
FAVICON = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;"

# Items with no id, date, title or link; entities, markup, relative and tracked addresses; Latin-1.
_ODD_ITEMS = """
<item><title>Café prices &amp;amp; the “flat white” index</title><link>/cafe?utm_source=rss&amp;p=1</link>
<description><![CDATA[<p>Up <b>again</b>&nbsp;&mdash; see <a href="/chart">the chart</a>.<br>
<img src="cup.png" onerror="x()"></p><script>x()</script><ul><li>Milk</li><li>Beans</li></ul>]]></description>
<author>desk@example.org (The Desk)</author><pubDate>Tue, 3 Mar 26 09:05 EST</pubDate></item>
<item><description>A note   with neither
title nor link, where 1 &lt; 2.</description></item>
<item><title>  Episode 12: &lt;i&gt;Tides&lt;/i&gt; </title><guid isPermaLink="false"> tides-12 </guid>
<enclosure url="/12.mp3" type="audio/mpeg" length="9"/><pubDate>2026-03-02 18:30:00</pubDate></item>
"""


class Publishers(ExitStack):
    """Each on a host of its own. No two replies are the same bytes, so every poll has to parse."""

    def __init__(self):
        super().__init__()
        self.news = {
            "bugle": [BRIDGE, COMET, ORCHARD, ADVERT],
            "courier": [BRIDGE_RETOLD, COMET, CIDER],
            "gazette": [CHESS],
            "members": [LEDGER],
            "essays": [ESSAY],
        }
        self.servers = {
            name: self.enter_context(Server(f"127.0.0.{number}")) for number, name in enumerate(self.news, 1)
        }
        self._start = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=3)
        self._replies = count()
        writers = {"courier": self._atom, "gazette": self._json_feed}
        for name, server in self.servers.items():
            server.add("/feed", self._answering(name, writers.get(name, self._rss)))
            server.add("/favicon.ico", reply(FAVICON, headers={"Content-Type": "image/gif"}))
        article = f"<html><body><article>{f'<p>{ESSAY_IN_FULL}</p>' * 9}</article></body></html>"
        self.servers["essays"].add("/0", reply(article, headers={"Content-Type": "text/html"}))

    def url(self, name):
        return self.servers[name].url("/feed")

    def labelled(self):
        """A file for `fit`, in which the reports of the bridge are one story, as are those of the comet."""
        rows = [
            {"id": url, "source": name, "published": at.isoformat(), "title": title, "summary": text}
            | {"story": BRIDGE[0] if title == BRIDGE_RETOLD[0] else title}
            for name in self.news
            for title, text, url, at in self._items(name)
        ]
        return "\n".join(map(json.dumps, rows))

    def _answering(self, name, write):
        def answer(exchange):
            login = f"Basic {b64encode(':'.join(FEED_LOGIN).encode()).decode()}"
            if name == "members" and exchange.headers["Authorization"] != login:
                exchange.send(401, headers={"WWW-Authenticate": "Basic"})
            else:
                exchange.send(200, write(name, next(self._replies)))

        return answer

    def _items(self, name):
        for number, (title, text) in enumerate(self.news[name]):
            yield title, text, self.servers[name].url(f"/{number}"), self._start + timedelta(minutes=number)

    def _rss(self, name, serial):
        items = "".join(
            f"<item><title>{title}</title><link>{url}</link><guid>{url}</guid>"
            f"<pubDate>{format_datetime(at)}</pubDate><description>{text}</description></item>"
            for title, text, url, at in self._items(name)
        )
        return (
            '<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel>'
            f"<title>{name.title()}</title><description>Edition {serial}</description>"
            f"{items}{_ODD_ITEMS if name == 'bugle' else ''}</channel></rss>"
        ).encode("latin-1", "xmlcharrefreplace")

    def _atom(self, name, serial):
        entries = "".join(
            f'<entry><title>{title}</title><link href="{url}"/><id>urn:{url}</id>'
            f"<updated>{at.isoformat()}</updated><author><name>Newsdesk</name></author>"
            f'<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>{text}</p></div></content>'
            "</entry>"
            for title, text, url, at in self._items(name)
        )
        head = f"<title>{name.title()}</title><subtitle>Edition {serial}</subtitle>"
        return f'<feed xmlns="http://www.w3.org/2005/Atom">{head}{entries}</feed>'.encode()

    def _json_feed(self, name, serial):
        items = [
            {"id": url, "url": url, "title": title, "content_text": text, "date_published": at.isoformat()}
            for title, text, url, at in self._items(name)
        ]
        head = {"version": "https://jsonfeed.org/version/1.1", "description": f"Edition {serial}"}
        return json.dumps(head | {"title": name.title(), "items": items}).encode()
