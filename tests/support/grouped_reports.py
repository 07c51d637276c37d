"""Invented reports, stored for a reader and grouped by the real worker."""

from dataclasses import replace

from aggregator.store.accounts.users import get_user, save_preferences
from aggregator.store.items.items import update_items
from aggregator.store.reading.stories import every_story, get_entry, get_story
from aggregator.stories.group import group_items
from aggregator.values import FeedItem
from tests.support.factory import NOON

FERRY = [
    (
        "Port Alder ferry crews end strike after pay deal",
        "Ferry crews in Port Alder ended their nine-day strike on Sunday after the harbour board agreed "
        "a deal that raises pay by six percent, union leader Mara Quillon said.",
    ),
    (
        "Ferry strike ends in Port Alder as crews accept pay deal",
        "Mara Quillon announced that the Port Alder ferry strike is over: crews accepted a six percent "
        "pay rise from the harbour board.",
    ),
    (
        "Pay deal ends Port Alder ferry crews' strike",
        "The harbour board and Mara Quillon's union settled the ferry strike in Port Alder, giving crews "
        "six percent more pay after nine days.",
    ),
]
COMET = [
    (
        "Astronomers at Mount Verrin discover green comet Talia",
        "Mount Verrin observatory discovered a bright green comet, named Talia, that will pass Jupiter.",
    ),
    (
        "Green comet Talia discovered by Mount Verrin astronomers",
        "Talia, a green comet heading past Jupiter, was spotted by astronomers at Mount Verrin observatory.",
    ),
]
CHOIR = ("Eastmere school choir wins national prize", "Forty pupils sang madrigals in the cathedral final.")


class ReadingRoom:
    def __init__(self, database, settings, make):
        self.database, self.settings, self.make = database, settings, make
        self.user = make.user("alice")

    def publish(self, report, feed=None, **fields):
        """Returns the entry's id. Unless a feed is given, the report comes from a new one."""
        return self.make.item(feed or self.make.feed(self.user), *report, **fields)

    def edit(self, entry_id, report):
        with self.database.write() as db:
            entry = get_entry(db, self.user.id, entry_id)
            update_items(db, {entry.item_id: FeedItem(report[0], entry.url, text=report[1])}, NOON)

    def prefer(self, **changes):
        with self.database.write() as db:
            save_preferences(db, self.user.id, replace(get_user(db, self.user.id).preferences, **changes))

    def group(self):
        return group_items(self.database, self.settings)

    def stories(self, user=None):
        """Each story's entry ids, as they stand."""
        with self.database.read() as db:
            found = every_story(db, (user or self.user).id)
            return sorted(sorted(entry.id for entry in story.entries) for story in found)

    def grouped(self, user=None):
        self.group()
        return self.stories(user)

    def story(self, entry_id, user=None):
        with self.database.read() as db:
            return get_story(db, (user or self.user).id, entry_id)
