"""An episode's chapters: listed in its feed, in a file of their own, or in its notes."""

import json
import re
from collections.abc import Iterable
from itertools import islice

from aggregator.errors import InputError
from aggregator.feeds.clock_times import CLOCK, seconds_in
from aggregator.feeds.document import RawText
from aggregator.feeds.limits import MAX_CHAPTERS
from aggregator.feeds.titles import plain_title
from aggregator.textfiles import decode_text
from aggregator.values import Chapter

_TIMED_LINE = re.compile(rf"^[-•* ]{{0,3}}[(\[]?({CLOCK})[)\]]?[ :|–—-]+(?![AaPp]\.?[Mm]\b)(.+)", re.M)


def clean_chapters(written: Iterable[tuple[str, str]]) -> tuple[Chapter, ...]:
    """From each one's start and title."""
    found = {
        start: name
        for clock, title in islice(written, MAX_CHAPTERS)
        if (start := seconds_in(clock)) is not None and (name := plain_title(RawText(title)))
    }
    return tuple(Chapter(*each) for each in sorted(found.items()))


def chapters_in_notes(text: str) -> tuple[Chapter, ...]:
    lines = _TIMED_LINE.findall(text)
    return clean_chapters(lines) if len(lines) > 1 else ()


def chapters_in_file(body: bytes) -> tuple[Chapter, ...]:
    """The JSON of Podcasting 2.0, where `toc` is false for one that only changes the picture."""
    try:
        listed = json.loads(decode_text(body))["chapters"]
        shown = [each for each in listed if each.get("toc", True) and each.get("title")]
        return clean_chapters((str(each.get("startTime")), str(each["title"])) for each in shown)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError("The file is not a list of chapters.") from error
