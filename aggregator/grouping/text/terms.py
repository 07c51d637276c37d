"""Text to terms: what each word stands for, once case, inflection and spelling are set aside."""

import re
import struct
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
import regex

from aggregator.comsemrel import PartOfSpeech, Relation, load_wordnet, neighbourhood
from aggregator.grouping.text.languages import ENGLISH, OTHER, frequency, is_stop_word, key_of, stem

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_UNSPACED_RUN = regex.compile(rf"[{_UNSPACED}]+")
_TOKEN = regex.compile(r"\d+(?:[.,]\d+)+|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*|[.!?:|]")
_ASCII_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|[A-Za-z0-9]+|[.!?:|]")  # the same, and far quicker
_CLITIC = re.compile(r"['’](?:s|d|m|t|ll|re|ve)\b")
_DOTS_OF_INITIALS = re.compile(r"\.(?:(?<=\b[A-Z]\.)(?=[A-Z]\.)|(?<=[A-Z]\.[A-Z]\.))")
_ADDRESS = re.compile(r"https?://\S+")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_ACCENT = re.compile("[\u0300-\u036f]")
_EXTENSION = re.compile(r"\.[a-z]{2,5}$")
_URL_WORD = regex.compile(r"(?<![\p{L}\p{N}])\p{L}[\p{L}\p{M}]+(?![\p{L}\p{N}])")
_ASCII_URL_WORD = re.compile(r"(?<![a-z0-9])[a-z]{2,}(?![a-z0-9])")
_HOST_AND_PATH = re.compile(r"https?://(?:www\.)?([^/?#]*)([^?#]*)", re.IGNORECASE)
_NUMBER_ENDING = re.compile(r"(?<=\d)(?:(?:\.0)+|st|nd|rd|th|m|bn?|tn)$")  # 4.1.0 is 4.1, and $32bn is 32
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 2)}
_WORDS_REMEMBERED = 40_000
_LONGEST_WORD = 40
_LONGEST_IRREGULAR = 6  # of the verb forms worth looking up
# Far commoner in news than in the language at large.
_WEEKDAYS = frozenset(f"{day}day" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun"))
_EVERYDAY = 57

WEEKDAY_KEYS = tuple(map(key_of, sorted(_WEEKDAYS)))
BREAKS = frozenset(".!?:|")
RECORD = np.dtype([("key", "<u4"), ("frequency", "u1"), ("concepts", "u1")])


class Term(NamedTuple):
    key: int
    is_number: bool
    stem: str  # lower case, without accents
    concepts: tuple[int, ...]  # its WordNet neighbourhood, own concept first
    record: bytes  # a RECORD
    packed_concepts: bytes


def _term(stem: str, usage: int, concepts: tuple[int, ...] = ()) -> Term:
    key, concepts = key_of(stem), concepts[:255]
    record = struct.pack("<IBB", key, usage, len(concepts))
    return Term(key, stem[0].isdigit(), stem, concepts, record, struct.pack(f"<{len(concepts)}I", *concepts))


def tokens(text: str) -> list[str]:
    """Words as written, and the marks that end a sentence. Unspaced scripts give overlapping pairs."""
    if "://" in text:
        text = _ADDRESS.sub(" ", text)
    text = _DOTS_OF_INITIALS.sub("", _CLITIC.sub("", text))
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return list(_TOKEN.findall(_UNSPACED_RUN.sub(lambda run: _character_pairs(run[0]), text)))


def _character_pairs(run: str) -> str:
    return " " + " ".join(run[at : at + 2] for at in range(max(len(run) - 1, 1))) + " "


def site_name(url: str) -> str:
    parts = _HOST_AND_PATH.match(url)
    return parts[1].lower() if parts else ""


def path_words(url: str) -> list[str]:
    parts = _HOST_AND_PATH.match(url[:1000].lower())
    path = _EXTENSION.sub("", unquote(parts[2])) if parts else ""
    return list((_ASCII_URL_WORD if path.isascii() else _URL_WORD).findall(path))


class _Lexicon(dict[str, Term | None]):
    """One language's words so far. A dict is quicker than lru_cache, and every word is looked up."""

    def __init__(self, language: int) -> None:
        self._language = language

    def __missing__(self, word: str) -> Term | None:
        if sum(map(len, _LEXICONS)) >= _WORDS_REMEMBERED:
            for lexicon in _LEXICONS:
                lexicon.clear()
        lower = word.lower()
        term = self[word] = _read(word, self._language) if word == lower else self[lower]
        return term


_LEXICONS = [_Lexicon(language) for language in range(OTHER + 1)]


def term_of(word: str, language: int) -> Term | None:
    """What a word stands for, or None for a stop word."""
    return _LEXICONS[language][word]


def terms_of(words: Iterable[str], language: int) -> Iterator[Term | None]:
    return map(_LEXICONS[language].__getitem__, words)


def _read(word: str, language: int) -> Term | None:
    if word in BREAKS or len(word) > _LONGEST_WORD:
        return None
    if language == ENGLISH:
        word = _NUMBERS.get(word, word)
    if word[0].isdigit():
        digits = _NUMBER_ENDING.sub("", word).replace(",", "").replace(".", "")
        return _term(digits, max(56 - 6 * len(digits), 32))
    if len(word) < 2 or is_stop_word(word, language):
        return None
    root, concepts = _look_up(word) if language == ENGLISH else (word, ())
    stemmed = _without_accents(stem(root, language)) or word
    usage = _EVERYDAY if word in _WEEKDAYS else frequency(word, language)
    return _term(stemmed, usage, concepts)


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold())))


def _look_up(word: str) -> tuple[str, tuple[int, ...]]:
    """An English word's root ("Egyptians" gives "egypt", and "won" "win"), and its neighbourhood."""
    wordnet = load_wordnet()
    concept = wordnet.first_sense(word)
    if concept is None:
        return word, ()
    root = word
    if wordnet.name(concept)[0].isupper():
        for sense in wordnet.senses(word.removesuffix("s"), PartOfSpeech.ADJECTIVE)[:1]:
            for edge in wordnet.edges(sense):
                name = wordnet.name(edge.target)
                if edge.relation is Relation.PERTAINS_TO and name[0].isupper() and " " not in name:
                    root, concept = name.lower(), edge.target
                    break
    elif len(word) <= _LONGEST_IRREGULAR and not word.endswith(("s", "ed", "ing")):
        root = (wordnet.base_forms(word, PartOfSpeech.VERB) or [word])[0]
    return root, tuple(map(int, neighbourhood(concept).distances))
