import random
from dataclasses import replace

import pytest

from aggregator.library.editing import change_subscription
from aggregator.store.accounts.users import save_preferences
from aggregator.store.feeds.showing import set_feed_showing
from aggregator.store.feeds.subscriptions import by_folder, list_subscriptions
from aggregator.store.items.entries import Placement, assign_stories, remove_entries
from aggregator.store.reading import read_state
from aggregator.store.reading.stories import every_story, get_story
from aggregator.store.reading.views import View, list_stories
from aggregator.values import Showing
from tests.support.factory import NOON


def test_a_preferred_source_leads_and_otherwise_the_most_central_entry(database, make):
    alice = make.user()
    feeds = [make.feed(alice) for _ in range(3)]
    first, central, last = (make.item(feed) for feed in feeds)

    with database.write() as db:
        assign_stories(db, alice.id, [{first: Placement(1), central: Placement(2), last: Placement(0)}])
        assert get_story(db, alice.id, first).lead.id == central
        change_subscription(db, alice.id, feeds[2].id, NOON, preferred=True)
        assert get_story(db, alice.id, first).lead.id == last


def change_at_random(db, rng, user, feeds):
    stories = list(every_story(db, user.id))
    story, other = rng.sample(stories, 2)
    members = [entry.id for entry in story.entries]
    merged = {entry.id: Placement(rng.random()) for entry in story.entries + other.entries}
    rng.choice(
        [
            lambda: assign_stories(db, user.id, [merged]),
            lambda: assign_stories(db, user.id, [merged]),
            lambda: assign_stories(db, user.id, [{each: Placement()} for each in members]),
            lambda: read_state.mark_stories_read(db, user.id, [story.id], NOON, rng.choice(members)),
            lambda: read_state.mark_stories_unread(db, user.id, [story.id]),
            lambda: read_state.mute_stories(db, user.id, [story.id]),
            lambda: set_feed_showing(db, user.id, rng.choice(feeds).id, rng.choice(list(Showing))),
            lambda: remove_entries(db, user.id, [rng.choice(members)]),
            lambda: save_preferences(db, user.id, replace(user.preferences, resurface=rng.random() < 0.5)),
            lambda: change_subscription(
                db, user.id, rng.choice(feeds).id, NOON, folder=rng.choice(["A", "B", ""])
            ),
        ]
    )()


@pytest.mark.parametrize("seed", range(3))
def test_counts_and_lists_agree_with_the_entries_after_any_changes(database, make, seed):
    rng = random.Random(seed)
    alice = make.user()
    feeds = [make.feed(alice, folder=folder) for folder in ("A", "A", "B", "")]
    for _ in range(40):
        make.item(rng.choice(feeds))

    def brings(story, entry, showing):
        wanted = {"shared": story.independent_sources > 1, "never": False}.get(
            showing[entry.subscription_id], True
        )
        return wanted and not entry.read_at

    def check(db, count, belongs, **place):
        wanted = [s.id for s in every_story(db, alice.id) if s.unread and any(map(belongs, s.entries))]
        listed = list_stories(db, alice.id, View(**place), limit=100).stories
        assert sorted(story.id for story in listed) == wanted
        assert count == len(wanted)

    with database.write() as db:
        for step in range(60):
            change_at_random(db, rng, alice, feeds)
            if step % 6 < 5:
                continue
            followed = list_subscriptions(db, alice.id)
            showing = {each.id: each.showing for each in followed}
            check(
                db,
                sum(each.unread_overall for each in followed),
                lambda e, s=showing: brings(get_story(db, alice.id, e.id), e, s),
            )
            for each in followed:
                check(
                    db,
                    each.unread_in_feed,
                    lambda e, s=each: e.subscription_id == s.id,
                    subscription_id=each.id,
                )
            for folder in (each for each in by_folder(followed) if each.id):
                check(db, folder.unread, lambda e, f=folder: e.folder_id == f.id, folder_id=folder.id)
            assert all(s.id == min(e.id for e in s.entries) for s in every_story(db, alice.id))
