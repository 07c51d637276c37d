"""What each further report of a story says that the reader has not been told yet, in its own sentences."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import regex
from lxml import html

from aggregator.feeds.content import plain_text
from aggregator.grouping.text.languages import GERMAN, detect, frequency, is_stop_word
from aggregator.grouping.text.terms import BREAKS, Term, term_of, tokens
from aggregator.values.explanations import Report

_SOURCES = 5
_SENTENCES_EACH = 2
_SENTENCES_READ = 40  # of each further report; news puts what matters first
_CHARACTERS_READ = 30_000
_SHORTEST, _LONGEST = 40, 420  # characters of a sentence that can be quoted
_FEWEST_NEW = 4  # words; a paraphrase has a few of its own too
_LEAST_NEW_SHARE = 0.55
_LEAST_NEW_SHARE_WITH_A_FIGURE = 0.4  # a new toll or price comes in the old words
_LEAST_RARITY = 10  # of a word that ties a sentence to the story: see `_rarity`

_NOT_PROSE = (
    "//figure|//figcaption|//table|//pre|//aside|//footer|//h1|//h2|//h3|//h4|//h5|//h6"
    "|//blockquote[.//a[contains(@href, '/status/')]]"
)
_SENTENCE_END = regex.compile(
    r"""(?<=[.!?؟।]["”“’»)]?)
    (?<!\b(?:\p{L}|Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|St|Mt|Jr|Sr|Sra|Mme|Inc|Corp|Co|vs)\.)
    (?<!\b(?:am|vom|zum|im|de[mnrs]|die|das)\ \d+\.)  # a German ordinal
    \s+(?=["“‘«„¿¡(]?[\p{Lu}\p{Lo}]) | (?<=[。！？])""",
    regex.VERBOSE,
)
_WHOLE = re.compile(r"""(?<!\.\.)[.。।]["”’»“)」]?$""")
_ABOUT_THE_PAGE = re.compile(
    r"\b(?:sign up|subscribe|newsletter|click here|read (?:more|the full)|continue reading)\b"
    r"|appeared first on|affiliate|getty images|all rights reserved|©|https?://|\S@\w",
    re.IGNORECASE,
)
# These lean on a sentence that is not shown, or speak of the writer and the reader.
_LEANING = re.compile(
    r"\W*(?:he|she|they|it|its|his|her|their|this|that|these|those"
    r"|but|and|or|so|then|here|however|i|we|you|if you)\b",
    re.IGNORECASE,
)


class _Sentence(NamedTuple):
    text: str
    weights: dict[Term, int]  # the rarity of each word
    facts: set[Term]  # names and figures


class _Known:
    """What the reader has been told."""

    def __init__(self) -> None:
        self._words: set[int] = set()
        self._concepts: set[int] = set()

    def learn(self, sentence: _Sentence) -> None:
        self._words.update(term.key for term in sentence.weights)
        self._concepts.update(term.concepts[0] for term in sentence.weights if term.concepts)

    def new_in(self, sentence: _Sentence) -> set[Term]:
        """A word close in meaning to a known one is not new, unless it is a name or a figure."""
        unused = (term for term in sentence.weights if term.key not in self._words)
        return {term for term in unused if term in sentence.facts or self._concepts.isdisjoint(term.concepts)}


def additions(lead: Report, others: Mapping[int, Report]) -> dict[int, list[str]]:
    """For those of `others` that add anything to `lead`, and to what is quoted of the others before them."""
    known = _Known()
    told = f"{lead.title}\n{plain_text(lead.content[:_CHARACTERS_READ])}"
    known.learn(_read(told, _language(told)))
    found = {}
    for key, report in others.items():
        texts = _sentences(report.content)[:_SENTENCES_READ]
        language = _language(" ".join([report.title, *texts]))
        subject = {term.key for term in _read(report.title, language).weights}
        quotable = [_read(text, language) for text in texts if _stands_alone(text)]
        if chosen := _choose(quotable, subject, known):
            found[key] = chosen
        if len(found) == _SOURCES:
            break
    return found


def _sentences(content: str) -> list[str]:
    """Those of an article's prose, without captions, headings and lines that are only a link."""
    tree = html.fragment_fromstring(content[:_CHARACTERS_READ], create_parent="div")
    for element in tree.xpath(_NOT_PROSE):
        element.clear(keep_tail=True)
    linked = {" ".join(link.text_content().split()).rstrip(".") for link in tree.iter("a")}
    lines = plain_text(html.tostring(tree, encoding="unicode")).splitlines()
    return [text for line in lines for text in _SENTENCE_END.split(line) if text.rstrip(".") not in linked]


def _choose(candidates: Sequence[_Sentence], subject: set[int], known: _Known) -> list[str]:
    """The best few, in their own order. What they say is added to `known`."""
    chosen: list[int] = []
    for _ in range(_SENTENCES_EACH):
        worth = {
            place: _worth(each, subject, known) / (1 + place / 5) for place, each in enumerate(candidates)
        }
        best = max(worth, key=worth.__getitem__, default=None)
        if best is None or not worth[best]:
            break
        chosen.append(best)
        known.learn(candidates[best])
    return [candidates[place].text for place in sorted(chosen)]


def _worth(sentence: _Sentence, subject: set[int], known: _Known) -> float:
    """Nothing, unless it is on its headline's subject, mostly new, and has a new name or figure."""
    weights = sentence.weights
    new = known.new_in(sentence)
    ties = sum(term.key in subject and weight >= _LEAST_RARITY for term, weight in weights.items())
    facts = new & sentence.facts
    if len(new) < _FEWEST_NEW or not ties or not facts:
        return 0
    share = sum(weights[term] for term in new) / sum(weights.values())
    has_figure = any(term.is_number for term in facts)
    if share < (_LEAST_NEW_SHARE_WITH_A_FIGURE if has_figure else _LEAST_NEW_SHARE):
        return 0
    return share * (min(len(facts), 3) + min(ties, 3))


def _stands_alone(text: str) -> bool:
    has_paired_quotes = text.count('"') % 2 == 0 and text.count("“") == text.count("”") + text.count("„")
    return (
        len(text.encode()) >= _SHORTEST
        and len(text) <= _LONGEST
        and has_paired_quotes
        and bool(_WHOLE.search(text))
        and not (_ABOUT_THE_PAGE.search(text) or _LEANING.match(text))
    )


def _read(text: str, language: int) -> _Sentence:
    weights, facts = {}, set()
    words = tokens(text)
    for before, word in zip([".", *words], words, strict=False):
        if term := term_of(word, language):
            weights[term] = _rarity(word, language)
            if _is_name_or_figure(word, before, language):
                facts.add(term)
    return _Sentence(text, weights, facts)


def _rarity(word: str, language: int) -> int:
    """10 for a word used once in ten thousand, and 10 more for each further power of ten."""
    return max(60 - frequency(word.lower(), language), 1)


def _is_name_or_figure(word: str, before: str, language: int) -> bool:
    if word == word.upper():  # a figure, initials, or a script that has no capitals to go by
        return True
    if language == GERMAN:  # every noun has a capital
        return word[0].isupper() and before[0].isupper() and not is_stop_word(before.lower(), language)
    return word[0].isupper() and before not in BREAKS and not word.endswith("day")


def _language(text: str) -> int:
    return detect(tokens(text[:1000].lower()))
