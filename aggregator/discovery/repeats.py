"""How much of a feed that a reader does not follow would repeat the stories that they get."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from aggregator.grouping.batch import score_batch
from aggregator.grouping.copies.finding import CopyIndex
from aggregator.grouping.documents import WINDOW, Document
from aggregator.grouping.linkage import form_stories
from aggregator.grouping.text.profiles import analyse
from aggregator.store.accounts.users import get_user
from aggregator.store.discovery.coverage import stories_of_items
from aggregator.store.engine.database import Database
from aggregator.stories.documents import load_documents
from aggregator.values import FeedItem

_MOST_STORED = 3000
_TEXT_LENGTH = 2000


def count_repeats(database: Database, user_id: int, items: Sequence[FeedItem]) -> tuple[int, int]:
    """How many of the dated items would join one of the user's stories, and how many could be judged."""
    dated = [(item.published, item) for item in items if item.published]
    if not dated:
        return 0, 0
    times = [published for published, _ in dated]
    with database.read() as db:
        strictness = get_user(db, user_id).preferences.strictness
        stories = stories_of_items(db, user_id, min(times) - WINDOW, max(times) + WINDOW, _MOST_STORED)
        stored = [replace(each, text=each.text[:_TEXT_LENGTH]) for each in load_documents(db, stories)]
    new = [
        Document(number, "", published, item.title, item.text[:_TEXT_LENGTH], item.url, (item.links,))
        for number, (published, item) in enumerate(dated, max(stories, default=0) + 1)
        if any(abs(published - each.published) <= WINDOW for each in stored)
    ]
    if not new:
        return 0, 0
    copies = CopyIndex().add([*stored, *new])
    pairs = score_batch([analyse(each) for each in new], [analyse(each) for each in stored], copies=copies)
    members = defaultdict(list)
    for item_id, story_id in stories.items():
        members[story_id].append(item_id)
    groups = form_stories(
        [*stories, *(each.id for each in new)],
        [pair for pair in pairs if pair.second not in stories],
        strictness,
        together=[ends for story in members.values() for ends in pairwise(story)],
    )
    return sum(each not in stories for group in groups if group[0] in stories for each in group), len(new)
