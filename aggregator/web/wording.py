"""Counts as words."""

from aggregator.reading.source_names import short_source
from aggregator.store.reading.stories import Story


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def others_label(story: Story) -> str:
    """Such as "4 sources", or "2 more sources" for those that came after the story was read."""
    sources = {entry.subscription_id for entry in story.entries}
    if late := story.late:
        new = sources - {entry.subscription_id for entry in story.entries if entry.read_at}
        return plural(len(new), "more source") if new else plural(len(late), "more report")
    return plural(len(sources), "source") if len(sources) > 1 else plural(len(story.entries), "report")


def others_names(story: Story) -> str:
    """The sources that the label speaks of, without the one that is already named."""
    late = story.late
    names = dict.fromkeys(
        short_source(entry) for entry in late or story.others if late or entry.source != story.lead.source
    )
    # The isolates keep a right-to-left name from reordering its neighbours.
    return " · ".join(f"\u2068{name}\u2069" for name in names)
