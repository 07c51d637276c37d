"""Invented papers, served on loopback, with a morning's edition and a later one."""

from datetime import timedelta
from email.utils import format_datetime
from html import escape

from aggregator.feeds.opml import ListedFeed, write_opml
from tests.support.http import Server, reply

PAPERS = {
    "courier": ("Alder Courier", "News"),
    "tribune": ("Northern Tribune", "News"),
    "wire": ("Coastal Wire", "News"),
    "ledger": ("Evening Ledger", "News"),
    "notes": ("Field Notes", "Science"),
    "sky": ("Sky Watch", "Science"),
    "bench": ("The Workbench", "Blogs"),
    "kitchen": ("Slow Kitchen", "Blogs"),
}

# Paper, minutes before the edition's time, headline, text.
MORNING = [
    (
        "courier",
        150,
        "Port Alder ferry crews end strike after pay deal",
        "Ferry crews in Port Alder ended their nine-day strike on Sunday after the harbour board agreed a "
        "deal that raises pay by six percent, union leader Mara Quillon said.",
    ),
    (
        "tribune",
        95,
        "Ferry strike ends in Port Alder as crews accept pay deal",
        "Mara Quillon announced that the Port Alder ferry strike is over: crews accepted a six percent pay "
        "rise from the harbour board.",
    ),
    (
        "wire",
        12,
        "Pay deal ends Port Alder ferry crews’ strike",
        "The harbour board and Mara Quillon’s union settled the ferry strike in Port Alder, giving crews six "
        "percent more pay after nine days.",
    ),
    (
        "bench",
        34,
        "Sharpening a hand plane without a jig",
        "Two stones, a strop and ten minutes of practice will do more for your joinery than any new tool.",
    ),
    (
        "sky",
        240,
        "Astronomers at Mount Verrin discover green comet Talia",
        "Mount Verrin observatory has discovered a bright green comet, named Talia, that will pass Jupiter "
        "in May and may be visible without a telescope.",
    ),
    (
        "notes",
        58,
        "Green comet Talia discovered by Mount Verrin astronomers",
        "Talia, a green comet heading past Jupiter, was spotted by astronomers at Mount Verrin observatory.",
    ),
    (
        "ledger",
        130,
        "Eastmere school choir wins national prize",
        "Forty pupils sang madrigals in the cathedral final, beating eleven older ensembles.",
    ),
    (
        "tribune",
        200,
        "Kessick Bridge to reopen in April after flood repairs",
        "Kessick Bridge, closed since the River Orrin flooded in November, will reopen to traffic in April "
        "once engineers finish repairs to two piers.",
    ),
    (
        "ledger",
        185,
        "Flood-damaged Kessick Bridge will reopen in April",
        "Engineers say repairs to the piers of Kessick Bridge over the River Orrin are nearly done, and "
        "traffic can return in April.",
    ),
    (
        "kitchen",
        260,
        "A barley soup that improves overnight",
        "Toast the grain first, be patient with the leeks, and leave the lemon until the very end.",
    ),
    (
        "notes",
        320,
        "Otters return to the upper valley after sixty years",
        "Camera traps have caught a mother and two cubs on a stretch of water once thought too polluted.",
    ),
]
LATER = [
    (
        "ledger",
        -300,
        "Six percent pay deal ends the Port Alder ferry strike",
        "Ferry crews in Port Alder have ended their strike, Mara Quillon said, after the harbour board "
        "offered a pay deal worth six percent.",
    ),
    (
        "courier",
        -320,
        "Library lends its millionth book",
        "A retired postman borrowed an atlas and was met at the desk with a cake.",
    ),
]


class Newsstand(Server):
    def __init__(self, time):
        super().__init__()
        self.time, self.reports = time, []
        self.publish(MORNING)

    def publish(self, reports):
        self.reports += reports
        for paper, (name, _) in PAPERS.items():
            items = "".join(
                f"<item><title>{escape(title)}</title><link>{self.url(f'/{paper}/{number}')}</link>"
                f"<pubDate>{format_datetime(self.time - timedelta(minutes=minutes))}</pubDate>"
                f"<description>{escape(text)}</description></item>"
                for number, (publisher, minutes, title, text) in enumerate(self.reports)
                if publisher == paper
            )
            channel = f"<title>{name}</title><link>{self.url(f'/{paper}/')}</link>{items}"
            self.add(f"/{paper}.xml", reply(f'<rss version="2.0"><channel>{channel}</channel></rss>'))

    def opml(self):
        listed = (
            ListedFeed(self.url(f"/{paper}.xml"), folder=folder) for paper, (_, folder) in PAPERS.items()
        )
        return write_opml(listed).encode()
