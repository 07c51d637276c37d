"""What a mailing service puts around every letter. Grouping would take short letters for copies by it."""

import re
from dataclasses import replace

from aggregator.values import FeedItem

LEAVING = re.compile(r"unsubscribe|opt.out|abmelden|abbestellen|désinscri|désabonn|de baja|afmelden", re.I)
_SMALL_PRINT = re.compile(
    rf"{LEAVING.pattern}|©|all rights reserved|privacy (?:policy|notice)|terms of (?:service|use)"
    r"|(?:view|read|open) .{0,20}(?:browser|online|in (?:the )?app)|forwarded (?:to you|this)"
    r"|(?:receiv|sent|get)\w* (?:you )?this (?:e-?mail|message|newsletter)|this (?:e-?mail|message) was sent"
    r"|(?:manage|update|change|e-?mail) .{0,20}(?:preferences|subscription)|^preferences$|mailing address"
    r"|reader-supported|(?:paid|free) subscri|upgrade to paid|thanks for reading|add us to your"
    r"|im browser|impressum|datenschutz|dans (?:votre|le|un) navigateur|en (?:tu|el|su) navegador",
    re.I,
)
_FIRST_LINES, _LAST_LINES = 4, 12
_LONGEST_LINE = 600
_LONGEST_TOP_LINE = 120  # a longer one is the letter's opening, which may be about opting out
_LONGEST_LABEL = 40


def without_small_print(item: FeedItem) -> FeedItem:
    """Out of its plain text and links only. The reader still sees the whole letter."""
    lines = item.text.splitlines()
    kept = [
        line
        for at, line in enumerate(lines)
        if _FIRST_LINES <= at < len(lines) - _LAST_LINES
        or len(line) > (_LONGEST_TOP_LINE if at < min(_FIRST_LINES, len(lines) // 2) else _LONGEST_LINE)
        or not _SMALL_PRINT.search(line)
    ]
    links = (
        each
        for each in item.links
        if len(each.anchor) > _LONGEST_LABEL or not _SMALL_PRINT.search(each.anchor)
    )
    return replace(item, text="\n".join(kept), links=tuple(links))
