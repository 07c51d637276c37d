"""Which stories get a notice. Each gets one, whatever asked for it and however it grows."""

from datetime import datetime, timedelta

from aggregator.settings import Settings
from aggregator.store.accounts.users import get_user
from aggregator.store.engine.database import Connection, Database
from aggregator.store.outputs import destinations, webhooks
from aggregator.store.outputs.destinations import Pick
from aggregator.store.outputs.new_entries import entry_ids_after, grouped_up_to
from aggregator.store.outputs.webhooks import Webhook, update_webhook
from aggregator.store.reading.stories import Story, current_story_ids, load_entries, load_stories
from aggregator.store.topics.stances import TakenStance, taken_stances
from aggregator.values.destinations import Reason
from aggregator.values.topics import Stance
from aggregator.webhooks.calling import earliest_call
from aggregator.webhooks.destinations.quiet_hours import end_of_quiet
from aggregator.webhooks.destinations.wording import News, notice_bodies

_AT_ONCE = 1000
_TOPIC_PAUSE = timedelta(hours=1)  # a busy topic has a new story every few minutes
_STALE = timedelta(days=2)  # such as what a newly followed feed brings with it


def queue_notices(database: Database, settings: Settings, notifier: Webhook, now: datetime) -> None:
    """Notices are worded only when they can go, so a story that was read meanwhile gets none."""
    with database.read() as db:
        up_to = grouped_up_to(db, notifier.user_id, now)
        later = entry_ids_after(db, notifier.user_id, notifier.seen_up_to, _AT_ONCE)
        arrived = [entry_id for entry_id in later if entry_id <= up_to]
        earned = _earned(db, notifier, arrived)
        time_zone = get_user(db, notifier.user_id).preferences.time_zone
    with database.write() as db:
        for reason, entry_ids in earned.items():
            destinations.add_picks(db, notifier.user_id, notifier.id, entry_ids, reason)
        update_webhook(db, notifier.id, seen_up_to=max(arrived, default=notifier.seen_up_to))
        if morning := end_of_quiet(notifier.choices, time_zone, now):
            until = max(morning, earliest_call(notifier, now))
            update_webhook(db, notifier.id, held_until=until)
            webhooks.hold_calls(db, notifier.id, until)
        elif earliest_call(notifier, now) <= now:
            picks = destinations.ready_picks(db, notifier.id, up_to, _AT_ONCE)
            news = _take_news(db, notifier, picks, now)
            webhooks.add_calls(db, notifier.id, notice_bodies(news, settings.server.public_url), now)


def _earned(db: Connection, notifier: Webhook, arrived: list[int]) -> dict[Reason, list[int]]:
    """Of the stories that these entries began or joined. History from another reader is no news."""
    choices, user_id = notifier.choices, notifier.user_id
    if not (choices.sources or choices.followed_topics):
        return {}
    touched = {entry.story_id for entry in load_entries(db, user_id, arrived) if not entry.imported}
    stories = load_stories(db, user_id, sorted(touched))
    stances = taken_stances(db, user_id) if choices.followed_topics else {}
    return {
        Reason.SOURCES: [each.lead.id for each in stories if 0 < choices.sources <= each.independent_sources],
        Reason.TOPIC: [each.lead.id for each in stories if _is_new_in(each, stances.get(each.topic_id))],
    }


def _is_new_in(story: Story, taken: TakenStance | None) -> bool:
    if not taken or taken.stance is not Stance.FOLLOWED:
        return False
    return all(entry.arrived_at >= taken.at for entry in story.entries)


def _take_news(db: Connection, notifier: Webhook, picks: list[Pick], now: datetime) -> list[News]:
    story_ids = current_story_ids(db, notifier.user_id, (pick.entry_id for pick in picks))
    story_ids -= webhooks.announced_story_ids(db, notifier.id, story_ids)
    stories = [
        story for story in load_stories(db, notifier.user_id, sorted(story_ids)) if _is_news(story, now)
    ]
    holding = {entry.id: (story, entry) for story in stories for entry in (*story.entries, *story.hidden)}
    news: dict[int, News] = {}
    for pick in sorted(picks, key=lambda pick: pick.reason == Reason.TOPIC):
        if pick.entry_id in holding:
            story, entry = holding[pick.entry_id]
            shown = entry if pick.reason == Reason.RULE else story.lead
            if not shown.hidden:
                news.setdefault(story.id, News(shown, Reason(pick.reason), story.independent_sources))
    is_too_soon = notifier.delivered_at and now < notifier.delivered_at + _TOPIC_PAUSE
    if is_too_soon and len(picks) < _AT_ONCE and {each.reason for each in news.values()} == {Reason.TOPIC}:
        return []
    told = [entry.id for story, entry in holding.values() if story.id in news]
    webhooks.remember_announced(db, notifier.id, told)
    destinations.drop_picks(db, notifier.id, picks)
    return list(news.values())


def _is_news(story: Story, now: datetime) -> bool:
    return not story.muted and not any(entry.read_at for entry in story.entries) and now - story.at < _STALE
