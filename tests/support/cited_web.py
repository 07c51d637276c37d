"""Sites on loopback for discovery to visit, and a reader whose starred items cite them."""

from email.utils import format_datetime

from aggregator.store.reading.read_state import star_entries
from aggregator.values import Link
from tests.support.factory import NOON
from tests.support.http import reply
from tests.support.pages import HTML

STARRED = [
    "Telescope finds a comet beyond Neptune",
    "Astronomers map a distant galaxy",
    "Meteor shower peaks as the comet returns",
    "New telescope watches a galaxy collide",
]
SKY = ["A comet through a small telescope", "Sketching the Andromeda galaxy", "Astronomers count meteors"]
FOOD = ["Ten sourdough recipes", "Roasting garlic in the oven", "Pastry for beginners"]


def publish(server, name, titles, path="/feed"):
    """A home page that advertises a feed."""
    items = "".join(
        f"<item><title>{title}</title><link>{server.url(f'/posts/{number}')}</link>"
        f"<pubDate>{format_datetime(NOON)}</pubDate></item>"
        for number, title in enumerate(titles)
    )
    server.add(path, f'<rss version="2.0"><channel><title>{name}</title>{items}</channel></rss>')
    head = f'<link rel="alternate" type="application/rss+xml" href="{path}">'
    server.add("/", reply(f"<html><head>{head}</head></html>", headers=HTML))


def star(make, user, feed, title, *urls):
    """The anchors say nothing, so only a visit can tell what a site is about."""
    entry_id = make.item(feed, title, links=tuple(Link(url, "here") for url in urls))
    with make.database.write() as db:
        star_entries(db, user.id, [entry_id], NOON)
    return entry_id
