"""The sidebar: a user's feeds and folders, with their unread counts."""

from dataclasses import dataclass

from markupsafe import Markup

from aggregator.store.database import Connection
from aggregator.store.subscriptions import Subscription, by_folder, list_subscriptions
from aggregator.web.templating import feed_mark, templates


@dataclass(frozen=True, slots=True)
class Navigation:
    feeds: list[Subscription]

    @property
    def unread(self) -> int:
        return sum(feed.unread_overall for feed in self.feeds)

    def mark(self, root: str, subscription_id: int, title: str) -> Markup:
        return feed_mark(root, subscription_id, title, False)

    def feed_links(self, root: str, section: str) -> Markup:
        links = templates.get_template("feed_links.html")
        return Markup(links.render(root=root, folders=by_folder(self.feeds), unfolded=True, current_folder=0))


def load_navigation(db: Connection, user_id: int) -> Navigation:
    return Navigation(list_subscriptions(db, user_id))
