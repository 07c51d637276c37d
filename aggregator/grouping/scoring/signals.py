"""What is measured about a pair of items, for the fitted weights to combine."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aggregator.grouping.evidence import Clue
from aggregator.grouping.scoring.bags import Floats, Ints, Signals, slices
from aggregator.grouping.scoring.context import Context
from aggregator.grouping.scoring.doubts import doubt_signals
from aggregator.grouping.scoring.likeness import Likeness
from aggregator.grouping.scoring.related_links import RelatedLinks, compare_links
from aggregator.grouping.scoring.weighing import Terms
from aggregator.grouping.scoring.window import Window
from aggregator.grouping.scoring.wording import Wording, word_signals
from aggregator.grouping.text.genres import Genre
from aggregator.grouping.text.languages import ENGLISH

_PAIRS_AT_ONCE = 8000


class Kind(NamedTuple):
    clue: Clue | None  # None: shared among the parts of the likeness, in proportion
    sign: int  # the only way that it may count; 0 for one that qualifies the others
    least: float = 0  # a judgement, for a kind of pair that labelled days have too few of


def _kinds(clue: Clue | None, *, raising: str = "", lowering: str = "", either: str = "") -> dict[str, Kind]:
    by_sign = {1: raising, -1: lowering, 0: either}
    return {name: Kind(clue, sign) for sign, names in by_sign.items() for name in names.split()}


KINDS = {
    **_kinds(None, raising="relative_likeness relative_likeness_in_time"),
    **_kinds(
        Clue.WORDS,
        raising="""common_words amount_uncommon amount_distinctive further_words distinctive_words
            shared_phrases shared_numbers""",
        lowering="rival_numbers",
        either="uncommon_words amount_shared",
    ),
    **_kinds(
        Clue.TITLES,
        raising="titles titles_without_names title_covered_less title_covered_more title_detail_covered",
        either="subject_words_missing_less subject_words_missing_more shorter_title",
    ),
    **_kinds(Clue.TEXTS, either="texts shorter_text longer_text"),
    **_kinds(
        Clue.NAMES,
        raising="shared_names",
        lowering="missing_names missing_names_anywhere long_names names_in_title",
    ),
    "rival_names": Kind(Clue.NAMES, -1, least=7),
    **_kinds(Clue.SPELLING, raising="spelling"),
    **_kinds(Clue.WORDNET, raising="wordnet"),
    **_kinds(Clue.URLS, raising="shared_url_words"),
    **_kinds(Clue.RELATED_LINKS, raising="similar_links"),
    **_kinds(Clue.SHARED_LINKS, raising="shared_links"),
    **_kinds(
        Clue.TIME,
        raising="same_weekday",
        lowering="""days_apart hours_apart hours_at_feeds_pace hours_at_subjects_pace feeds_items_between
            rival_weekdays""",
    ),
    **_kinds(Clue.DEVELOPMENT, lowering="new_step no_longer_awaited"),
    **_kinds(Clue.SOURCE, lowering="same_source feed_jargon outlets_own_coverage"),
    **_kinds(
        Clue.GENRE,
        lowering="explainer round_up advice personal opinion",
        either="pictures labelled_title",
    ),
    **_kinds(
        Clue.CONTEXT,
        raising="common_neighbours common_neighbours_in_time near_best_for_both near_best_in_source",
        lowering="crowded_subject crowded_subject_in_time earlier_coverage better_matches",
        either="best_match near_best_for_one fewer_neighbours other_language two_languages",
    ),
    "few_items": Kind(Clue.CONTEXT, -1, least=3),
    **_kinds(
        Clue.MEANING,
        raising="""meaning relative_likeness_in_meaning common_neighbours_in_meaning
            near_best_for_both_in_meaning near_best_in_source_in_meaning""",
        lowering="crowded_subject_in_meaning better_matches_in_meaning",
        either="best_match_in_meaning near_best_for_one_in_meaning",
    ),
}


@dataclass(frozen=True, slots=True)
class Measured:
    pairs: Likeness
    signals: Signals
    wording: Wording
    links: RelatedLinks


def measure(window: Window, around: Likeness, chosen: Ints) -> Iterator[Measured]:
    """The chosen pairs, in parts that bound the memory. The others serve as their context."""
    context = Context(window, around, chosen)
    pairs = around.where(chosen)
    del around, chosen
    for at in slices(len(pairs.first), _PAIRS_AT_ONCE):
        part = pairs.where(at)
        yield _measure_part(window, part, context.signals(part, at), context.particularity)


def _measure_part(window: Window, pairs: Likeness, of_context: Signals, particularity: Floats) -> Measured:
    first, second = pairs.first, pairs.second
    entries = window.words.entries_of(np.unique(np.append(first, second)))
    wording = Wording(window, Terms(window, entries), first, second)
    links = compare_links(window, first, second)
    either = window.genres[first] | window.genres[second]
    signals: Signals = {
        **of_context,
        **word_signals(wording, particularity[entries]),
        **links.signals(),
        **{str(genre.name).lower(): either & genre.value > 0 for genre in Genre},
        "spelling": pairs.measures[Clue.SPELLING],
        "labelled_title": window.has_labelled_title[first] | window.has_labelled_title[second],
        "other_language": (window.languages[first] != ENGLISH) | (window.languages[second] != ENGLISH),
        "two_languages": window.languages[first] != window.languages[second],
    }
    signals["few_items"] = _thinness(window) * np.maximum(
        1 - (pairs.total() + signals["further_words"]) / 2, 0
    )
    # Other reports that resemble both vouch for their being one event.
    signals["rival_names"] *= np.maximum(1 - 2 * signals["common_neighbours"], 0)
    if window.meanings is not None:
        signals["meaning"] = pairs.measures[Clue.MEANING]
    return Measured(pairs, signals | doubt_signals(wording, signals), wording, links)


def _thinness(window: Window) -> float:
    """Near 1 with few items from few feeds. Having no rival then says little about a pair."""
    return float(max(1 - (window.sources.max() + 1) / 24, 0) / (1 + window.size / 120))
