"""The words of a text or a URL."""

import re
from urllib.parse import unquote

import regex

_STOP_WORDS = """
a about above after again against all also although am among an and another any are aren't as at be
because been before being below between both but by can can't cannot could couldn't did didn't do does
doesn't doing don't down during each either else ever every few for from further had hadn't has hasn't
have haven't having he her here hers herself him himself his how however i if in into is isn't it its
itself just may me might more most much must my myself neither no nor not now of off on once only onto or
other ought our ours ourselves out over own per s same shall she should shouldn't since so some such than
that the their theirs them themselves then there these they this those though through to too toward
towards under until up upon us very via was wasn't we were weren't what when where whether which while
who whom whose why will with within without won't would wouldn't yet you your yours yourself yourselves
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# `re` would cut words at their combining marks, as in Hindi or Thai.
_TOKEN = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'\p{L}+)*")
_CLITIC = re.compile(r"'(?:s|d|m|ll|re|ve)$")
_SCHEME_AND_DOMAIN = re.compile(
    r"^(?:(?:[a-z][a-z0-9+.-]*:)?//[^/?#]*|[\w-]+(?:\.[\w-]+)+(?::\d+)?(?=[/?]|$))"
)
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{1,4}$")


def text_words(text: str) -> list[str]:
    """Lower-case words in order, without stop words, numbers and symbols."""
    tokens = (_CLITIC.sub("", token) for token in _TOKEN.findall(text.lower().replace("’", "'")))
    return [token for token in tokens if token[0].isalpha() and token not in STOP_WORDS]


def url_words(url: str) -> list[str]:
    """The words of a URL's path and query, without its file extension."""
    rest = _SCHEME_AND_DOMAIN.sub("", url.strip().lower()).partition("#")[0]
    path, _, query = rest.partition("?")
    return text_words(unquote(f"{_EXTENSION.sub('', path)} {query}"))
