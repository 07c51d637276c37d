import pytest

from aggregator.errors import InputError, NotFoundError
from aggregator.feeds.document import ParsedFeed
from aggregator.polling.ingest import ingest
from aggregator.reading import rule_engine
from aggregator.reading.rules import apply_to_stored, bring_back_unmuted, preview
from aggregator.search.rules import Action, Condition, Field, Rule, finder
from aggregator.store.feeds.subscriptions import list_subscriptions
from aggregator.store.reading.rules import delete_rule, list_rules, save_rule
from aggregator.store.reading.views import View, list_stories
from aggregator.values import FeedItem
from tests.support.factory import NOON


def add_rule(database, user, pattern, action=Action.MUTE, field=Field.TITLE, tag="", **options):
    with database.write() as db:
        return save_rule(db, user.id, Rule(Condition(field, pattern, **options), action, tag))


def poll(database, feed, *titles):
    items = tuple(FeedItem(title, guid=title) for title in titles)
    with database.write() as db:
        ingest(db, feed.feed_id, ParsedFeed(items=items), NOON)


def listed(database, user, state="unread", **view):
    with database.read() as db:
        return sorted(story.lead.title for story in list_stories(db, user.id, View(state, **view)).stories)


def test_each_action_is_taken_as_items_arrive_and_for_that_user_alone(database, make):
    alice, bob = make.user(), make.user()
    feed = make.feed(alice, "https://example.org/feed")
    make.feed(bob, "https://example.org/feed")
    add_rule(database, alice, "horoscope")
    add_rule(database, alice, "weather", Action.READ)
    add_rule(database, alice, "comet", Action.STAR)
    add_rule(database, alice, "comet, weather", Action.TAG, tag="sky")

    poll(database, feed, "Horoscopes", "Weather", "Comet", "Budget")

    assert listed(database, alice) == ["Budget", "Comet"]
    assert listed(database, alice, "all") == ["Budget", "Comet", "Weather"]
    assert listed(database, alice, "starred") == ["Comet"]
    assert listed(database, alice, "all", tag="sky") == ["Comet", "Weather"]
    assert len(listed(database, bob)) == 4
    with database.read() as db:
        assert list_subscriptions(db, alice.id)[0].unread_overall == 2


def test_rules_cover_the_backlog_of_a_feed_that_others_follow(database, make):
    alice, bob = make.user(), make.user()
    poll(database, make.feed(bob, "https://example.org/feed"), "Horoscope", "Budget")
    add_rule(database, alice, "horoscope")

    make.feed(alice, "https://example.org/feed")

    assert listed(database, alice) == ["Budget"]


def test_conditions_look_at_their_field_and_feed(database, make):
    alice = make.user()
    post, times = make.feed(alice, title="City Post"), make.feed(alice, title="Times")
    make.item(post, "a", "On tides", author="Zoë Marsh", url="https://example.org/sport/1")
    make.item(times, "Tides", "Nothing", url="https://example.org/transport/2")
    expected = {
        Condition(Field.TITLE, "tide"): {"Tides"},
        Condition(Field.TEXT, "tide"): {"a", "Tides"},
        Condition(Field.TEXT, "tide", subscription_id=post.id): {"a"},
        Condition(Field.TEXT, "nothing", negated=True): {"a"},
        Condition(Field.AUTHOR, "zoe marsh"): {"a"},
        Condition(Field.URL, "example.org/sport"): {"a"},
        Condition(Field.URL, r"sport/\d$", is_regex=True): {"a", "Tides"},
        Condition(Field.FEED, "^times$", is_regex=True): {"Tides"},
    }

    with database.read() as db:
        found = {each: {entry.title for entry in preview(db, alice.id, each).matched} for each in expected}
    assert found == expected


@pytest.mark.parametrize(
    ("pattern", "text", "matches"),
    [
        ("art", "A party", False),
        ("crypto*, ai", "Cryptocurrency falls", True),
        ('"apple"', "Apples", False),
        ("c++", "Vitamin C", False),
        ("经济，体育", "今年的体育新闻", True),
    ],
)
def test_words_match_whole(pattern, text, matches):
    assert finder(pattern, False)(text) is matches


@pytest.mark.parametrize("pattern", ["(a+)+$", "(a|aa)*b", "(.*a){20}b"])
def test_patterns_that_would_backtrack_for_ever_get_an_answer(pattern):
    assert finder(pattern, True)("a" * 40_000 + "!") is False


@pytest.mark.parametrize(
    ("pattern", "is_regex", "reason"),
    [
        (" ", False, "should look for"),
        ("!?", False, "no words"),
        ("(open", True, "missing"),
        ("(?<=a)b", True, "look-around"),
        ("((a{100}){100}){100}", True, "too long to check"),
        ("a{1001}", True, "above 1000"),
        (r"(a)\1", True, "backreferences"),
        (r"\pL{500}", True, "too long to check|cannot be used"),
        ("a," * 2000, False, "up to 2000"),
    ],
)
def test_unusable_patterns_are_refused_with_the_reason(database, make, pattern, is_regex, reason):
    with pytest.raises(InputError, match=reason):
        add_rule(database, make.user(), pattern, is_regex=is_regex)


def test_a_rule_past_its_time_is_switched_off_and_the_items_are_stored(database, make, monkeypatch):
    alice = make.user()
    feed = make.feed(alice)
    rule = add_rule(database, alice, "budget")
    monkeypatch.setattr(rule_engine, "GRACE_SECONDS", -1)
    poll(database, feed, "Budget")
    monkeypatch.setattr(rule_engine, "GRACE_SECONDS", 60)
    poll(database, feed, "Budget again")

    assert listed(database, alice) == ["Budget", "Budget again"]
    with database.write() as db:
        assert "too long" in list_rules(db, alice.id)[0].problem
        assert save_rule(db, alice.id, rule).problem == ""


def test_rules_that_are_too_slow_together_stop_early(database, make, monkeypatch):
    alice = make.user()
    feed = make.feed(alice)
    add_rule(database, alice, "golf")
    add_rule(database, alice, "budget")
    monkeypatch.setattr(rule_engine, "ALLOWANCES", 0)

    poll(database, feed, "Budget")

    assert listed(database, alice) == ["Budget"]
    with database.read() as db:
        assert [bool(rule.problem) for rule in list_rules(db, alice.id)] == [True, False]


def test_deleting_a_mute_brings_back_what_no_other_rule_mutes(database, make):
    alice = make.user()
    poll(database, make.feed(alice), "Golf", "Golf and tennis", "Budget")
    golf, tennis = add_rule(database, alice, "golf"), add_rule(database, alice, "tennis")
    assert [apply_to_stored(database, alice.id, rule, NOON) for rule in (golf, tennis)] == [2, 1]
    assert listed(database, alice) == ["Budget"]

    with database.write() as db:
        delete_rule(db, alice.id, golf.id)

    assert bring_back_unmuted(database, alice.id) == 1
    assert listed(database, alice) == ["Budget", "Golf"]


def test_a_muted_report_does_not_hide_the_rest_of_its_story(database, make):
    alice = make.user()
    make.story(alice, make.item(make.feed(alice), "Shock vote"), make.item(make.feed(alice), "Vote passes"))

    apply_to_stored(database, alice.id, add_rule(database, alice, "shock"), NOON)

    assert listed(database, alice) == ["Vote passes"]


def test_a_rule_cannot_name_another_users_feed(database, make):
    with pytest.raises(NotFoundError):
        add_rule(database, make.user(), "x", subscription_id=make.feed(make.user()).id)
