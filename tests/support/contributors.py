"""A server whose users follow working feeds, and may contribute them."""

from aggregator.discovery.readers.pool import contribute, mark_private
from aggregator.discovery.readers.suggest import from_other_readers
from aggregator.settings import DiscoverySettings
from aggregator.store.feeds.polling import change_feed
from aggregator.store.reading.read_state import star_entries
from tests.support.factory import NOON


def turned_on(settings):
    return settings.model_copy(update={"discovery": DiscoverySettings(other_readers=True)})


def address(name):
    return name if "/" in name else f"https://{name}.example.org/feed"


class Community:
    def __init__(self, make, settings):
        self.make, self.database, self.settings = make, make.database, settings
        self.subscriptions = {}

    def reader(self, *names, consent=True, **options):
        user = self.make.user()
        for name in names:
            self.follow(user, name, **options)
        self.consent(user, consent)
        return user

    def readers(self, number, *names, **options):
        return [self.reader(*names, **options) for _ in range(number)]

    def follow(self, user, name, **options):
        self.subscriptions[user.id, name] = self.make.feed(user, address(name), **options)
        self.change(user, name, title=name.title(), succeeded_at=NOON)

    def change(self, user, name, **changes):
        with self.database.write() as db:
            change_feed(db, self.subscriptions[user.id, name].feed_id, changes)

    def consent(self, user, given):
        with self.database.write() as db:
            contribute(db, self.settings, user.id, given)

    def mark_private(self, user, name):
        with self.database.write() as db:
            mark_private(db, self.settings, user.id, [self.subscriptions[user.id, name].id], True)

    def star(self, user, name, title=None):
        entry_id = self.make.item(self.subscriptions[user.id, name], title)
        with self.database.write() as db:
            star_entries(db, user.id, [entry_id], NOON)

    def suggested(self, user):
        with self.database.read() as db:
            return from_other_readers(db, self.settings, user.id)

    def titles(self, user):
        return [each.title for each in self.suggested(user)]
