"""Tagging a story, and renaming or deleting a tag along with all that names it."""

from collections.abc import Iterable

from aggregator.errors import InputError, NotFoundError
from aggregator.search.query import names_tag, with_tag_renamed
from aggregator.store.engine.database import Connection
from aggregator.store.outputs.output_feeds import Kind, OutputFeed, list_output_feeds
from aggregator.store.reading import tags
from aggregator.store.reading.rules import list_rules
from aggregator.store.reading.saved_searches import list_saved_searches
from aggregator.store.reading.stories import Story
from aggregator.store.reading.tags import find_tag, tag_key, tag_name


def set_story_tags(
    db: Connection, user_id: int, story: Story, names: Iterable[str], shown: Iterable[str] | None = None
) -> str:
    """Leave the story with these tags, the new ones on its lead. Returns why any was left out.

    Given the tags that the reader was `shown`, it keeps what was changed elsewhere since.
    """
    wanted: dict[str, str] = {}
    problem = ""
    for text in filter(None, map(str.strip, names)):
        try:
            wanted.setdefault(tag_key(tag_name(text)), text)
        except InputError as error:
            problem = f"“{text[:80]}” was left out. {error} Any other tags are saved."
    members = [entry.id for entry in (*story.entries, *story.hidden)]
    present = {tag_key(tag): tag for each in tags.tags_of(db, user_id, members).values() for tag in each}
    known = set(present if shown is None else map(tag_key, shown))
    for key in (known & present.keys()) - wanted.keys():
        tags.remove_tag(db, user_id, members, present[key])
    for key in wanted.keys() - known - present.keys():
        tags.add_tag(db, user_id, [story.lead.id], wanted[key])
    return problem


def rename_tag(db: Connection, user_id: int, old: str, new: str) -> str:
    """Giving it another tag's name merges the two. Returns the name that it now has."""
    old, new = existing_tag(db, user_id, old), tag_name(new)
    if tag_key(old) != tag_key(new):
        if twin := find_tag(db, user_id, new):
            _refuse_if_published(db, user_id, old)
        new = twin or new
        _refuse_if_published(db, user_id, new)
    if new == old:
        return new
    tags.move_tag(db, user_id, old, new)
    for rule in list_rules(db, user_id):
        if tag_key(rule.tag) == tag_key(old):
            tags.reword_rule(db, rule.id, new)
    for saved in list_saved_searches(db, user_id):
        if names_tag(saved.query, old):
            tags.reword_saved_search(db, saved.id, with_tag_renamed(saved.query, old, new))
    for feed in _feeds_naming(db, user_id, old):
        words = new if feed.kind == Kind.TAG else with_tag_renamed(feed.words, old, new)
        tags.reword_output_feed(db, feed.id, words)
    return new


def delete_tag(db: Connection, user_id: int, name: str) -> str:
    """Returns a warning if a rule will bring it back."""
    name = existing_tag(db, user_id, name)
    _refuse_if_published(db, user_id, name)
    tags.drop_tag(db, user_id, name)
    is_added = any(tag_key(rule.tag) == tag_key(name) for rule in list_rules(db, user_id))
    return "One of your rules still puts it on new items." if is_added else ""


def existing_tag(db: Connection, user_id: int, name: str) -> str:
    if found := find_tag(db, user_id, name):
        return found
    raise NotFoundError("No story has this tag.")


def _feeds_naming(db: Connection, user_id: int, name: str) -> list[OutputFeed]:
    return [
        feed
        for feed in list_output_feeds(db, user_id)
        if (feed.kind == Kind.TAG and tag_key(feed.words) == tag_key(name))
        or (feed.kind == Kind.SEARCH and names_tag(feed.words, name))
    ]


def _refuse_if_published(db: Connection, user_id: int, name: str) -> None:
    """A merge, or the end of a tag that a search leaves out, would publish stories that were private."""
    if feeds := _feeds_naming(db, user_id, name):
        raise InputError(
            f"That would change the published feed “{feeds[0].title}”. Revoke it under Outputs first."
        )
