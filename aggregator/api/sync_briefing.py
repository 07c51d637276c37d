"""The briefing as sync apps get it: one item for each row, under a label that the user does not use."""

from functools import cached_property
from itertools import chain, count

from aggregator.briefing.editions import current_rows, open_briefing
from aggregator.briefing.rows import Row
from aggregator.clock import utc_now
from aggregator.store.accounts.app_passwords import AppLogin
from aggregator.store.engine.database import Database
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.reading.sync import story_leads
from aggregator.store.reading.tags import find_tag, tag_key

NAME = "Briefing"


class SyncBriefing:
    """For one request. Only `renew` ranks, so that marking the label read covers what the app was given."""

    def __init__(self, database: Database, login: AppLogin) -> None:
        self._database, self._user, self._every_item = database, login.user, login.every_item

    def renew(self) -> None:
        """Call it before `rows`. A briefing that is being read stays as it is."""
        open_briefing(self._database, self._user, None, utc_now())

    @cached_property
    def label(self) -> str:
        names = chain([NAME], (f"{NAME} ({number})" for number in count(2)))
        with self._database.read() as db:
            folders = {tag_key(feed.folder) for feed in list_subscriptions(db, self._user.id) if feed.folder}
            unused = (name for name in names if tag_key(name) not in folders)
            return next(name for name in unused if not find_tag(db, self._user.id, name))

    @cached_property
    def rows(self) -> dict[int, Row]:
        """In order, by the entry that stands for each."""
        with self._database.read() as db:
            rows = current_rows(db, self._user)
            leads = {} if self._every_item else story_leads(db, (row.story.id for row in rows))
        return {leads.get(row.story.id, row.lead.id): row for row in rows}
