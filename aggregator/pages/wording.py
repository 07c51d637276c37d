"""Rough comparison of words, good enough in any language to tell a page's subject."""

import re

_SHARE_OF_TITLE = 1 / 3


def stems(text: str) -> set[str]:
    """The start of each longer word, and each two neighbouring characters of scripts without spaces."""
    unspaced = "[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7a3]"
    words = re.findall(r"[^\W\d_]{4,}", re.sub(unspaced, " ", text.casefold()))
    return {word[:6] for word in words} | set(re.findall(f"(?=({unspaced}{{2}}))", text))


def is_about(title: str, text: str) -> bool:
    """False for the consent forms, paywalls and error pages that sites serve in an article's place."""
    wanted = stems(title)
    return len(wanted & stems(text)) >= _SHARE_OF_TITLE * len(wanted)
