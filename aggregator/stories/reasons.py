"""Why each entry is in its story, and which stories came close. Only the user's own entries are named."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from aggregator.grouping.documents import Document
from aggregator.grouping.linkage import COPIES, JOINING
from aggregator.processes.aside import aside
from aggregator.store.engine.database import Connection
from aggregator.store.grouping.corrections import list_corrections
from aggregator.store.grouping.members import members_by_item, members_by_story
from aggregator.store.grouping.pairs import pairs_among, pairs_touching
from aggregator.store.reading.stories import Entry, Story, load_stories
from aggregator.stories.documents import load_documents
from aggregator.stories.plans import between_entries, latest_rulings
from aggregator.values import Pair, PairKind
from aggregator.values.explanations import Explanation

if TYPE_CHECKING:
    from aggregator.grouping.explanation import explain, explain_copy
    from aggregator.grouping.guards import veto
else:
    explain = aside("aggregator.grouping.explanation:explain")
    explain_copy = aside("aggregator.grouping.explanation:explain_copy")
    veto = aside("aggregator.grouping.guards:veto")


# A copy is a better reason than any report, and a merge a better one than a report too weak to join.
_COPY_STRENGTH = 2.0
_MERGE_STRENGTH = JOINING - 0.001


class Label(StrEnum):
    LEAD = "Lead"
    SAME_ADDRESS = "Copy by address"
    SAME_TEXT = "Copy by text"
    REPORT = "Another report"
    MERGED = "Merged by you"


@dataclass(frozen=True, slots=True)
class Reason:
    label: Label
    sentence: str
    other_id: int | None = None  # the entry that it is compared with
    explanation: Explanation | None = None
    correction_id: int | None = None
    updated: bool = False  # its feed issued it again, changed


class _Tie(NamedTuple):
    strength: float
    cause: Pair | int  # or a correction's id


Ties = dict[int, dict[int, _Tie]]


def story_reasons(db: Connection, story: Story, wanted: Collection[Entry] = ()) -> dict[int, Reason]:
    """By entry id, for all of its entries or those `wanted`.

    Each is explained by its strongest tie towards the lead, or, of a few wanted, its strongest of all.
    """
    entries = {entry.id: entry for entry in (*story.entries, *story.hidden)}
    explained = {entry.id: entry for entry in wanted} or entries
    reasons = {story.lead.id: Reason(Label.LEAD, _why_it_leads(story))}
    if len(entries) > 1:
        ties = _ties(db, story, {entry.item_id for entry in explained.values()})
        if len(explained) == len(entries):
            chosen = list(_strongest_tree(ties, story.lead.id))
        else:
            chosen = [
                (key, *max(ties[key].items(), key=lambda tied: tied[1].strength))
                for key in explained.keys() - {story.lead.id}
                if ties[key]
            ]
        item_ids = {entries[end].item_id for key, other, _ in chosen for end in (key, other)}
        by_item = {each.id: each for each in load_documents(db, item_ids)}
        for key, other, tie in chosen:
            ends = sorted((entries[key].item_id, entries[other].item_id))
            reasons[key] = _reason(tie.cause, entries[other], by_item[ends[0]], by_item[ends[1]])
    waiting = Reason(Label.REPORT, "Its place in this story is being worked out again.")
    return {
        key: replace(reasons.get(key, waiting), updated=entry.edited_at is not None)
        for key, entry in explained.items()
    }


def merge_candidates(db: Connection, story: Story, limit: int = 8) -> list[Story]:
    """The user's other stories that scored highest against this one."""
    own = {entry.item_id for entry in (*story.entries, *story.hidden)}
    best: dict[int, float] = defaultdict(float)
    for pair in pairs_touching(db, own):
        for end in {pair.first, pair.second} - own:
            best[end] = max(best[end], pair.score)
    members = sorted(members_by_item(db, story.lead.user_id, best), key=lambda m: (-best[m.item_id], m.id))
    return load_stories(db, story.lead.user_id, list(dict.fromkeys(m.story_id for m in members))[:limit])


def kept_apart(db: Connection, story: Story) -> dict[int, str]:
    """By story id: why a guard keeps one of the user's other stories from this one, alike as they look."""
    own = {entry.item_id for entry in (*story.entries, *story.hidden)}
    pairs = [pair for pair in pairs_touching(db, own) if pair.kind is PairKind.APART]
    ends = {end for pair in pairs for end in (pair.first, pair.second)}
    story_of = {each.item_id: each.story_id for each in members_by_item(db, story.lead.user_id, ends - own)}
    documents = {each.id: each for each in load_documents(db, ends & (own | story_of.keys()))}
    return {
        story_of[end]: reason
        for pair in pairs
        for end in story_of.keys() & (pair.first, pair.second)
        if (reason := veto(documents[pair.first], documents[pair.second]))
    }


def _why_it_leads(story: Story) -> str:
    if not story.others:
        return "No other item reports this story."
    if story.lead.preferred:
        return "It leads because you prefer its source."
    return "It leads because no other item has more in common with the rest."


def _ties(db: Connection, story: Story, item_ids: set[int]) -> Ties:
    """At least those of these items."""
    members = {member.item_id: member for member in members_by_story(db, story.lead.user_id, [story.id])}
    found: dict[tuple[int, int], _Tie] = {}
    copies = [pair for pair in pairs_touching(db, item_ids) if pair.kind in COPIES]  # some with others' items
    for pair in between_entries([*copies, *pairs_among(db, members, item_ids)], members):
        if pair.kind is not PairKind.APART:
            found[pair.first, pair.second] = _Tie(
                pair.score if pair.kind is PairKind.REPORT else _COPY_STRENGTH, pair
            )
    entry_ids = {member.id for member in members.values()}
    for ends, correction in latest_rulings(list_corrections(db, story.lead.user_id), entry_ids).items():
        found[ends] = _Tie(_MERGE_STRENGTH, correction.id)
    ties: Ties = defaultdict(dict)
    for (first, second), tie in found.items():
        ties[first][second] = ties[second][first] = tie
    return ties


def _strongest_tree(ties: Mapping[int, Mapping[int, _Tie]], root: int) -> Iterator[tuple[int, int, _Tie]]:
    """Each entry that can be reached, with the one it is reached from: Prim's algorithm."""
    reached: set[int] = set()
    queue = [(0.0, root, root)]
    while queue:
        _, key, other = heapq.heappop(queue)
        if key not in reached:
            reached.add(key)
            if key != root:
                yield key, other, ties[key][other]
            for neighbour, tie in ties[key].items():
                heapq.heappush(queue, (-tie.strength, neighbour, key))


def _reason(cause: Pair | int, other: Entry, first: Document, second: Document) -> Reason:
    if isinstance(cause, int):
        return Reason(Label.MERGED, "You merged these stories.", other.id, correction_id=cause)
    if cause.kind is PairKind.SAME_ADDRESS:
        return Reason(
            Label.SAME_ADDRESS, f"It leads to the same article as the item from {other.source}.", other.id
        )
    if cause.kind is PairKind.SAME_TEXT and not cause.evidence:
        return Reason(Label.SAME_TEXT, f"It and the item from {other.source} copy one article.", other.id)
    if cause.kind is PairKind.SAME_TEXT:
        return Reason(Label.SAME_TEXT, explain_copy(cause, other.source), other.id)
    if not cause.evidence:  # none is kept for a score too low to join two items
        sentence = f"It scores only {cause.score:.2f} with the item from {other.source}, but "
        return Reason(Label.REPORT, sentence + "it fitted the story as a whole when it was placed.", other.id)
    explanation = explain(replace(cause, first=first.id, second=second.id), first, second)
    return Reason(Label.REPORT, explanation.sentence, other.id, explanation)
