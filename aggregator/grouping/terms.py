"""Text to terms: what each word stands for, once case, inflection and spelling are set aside."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import regex

from aggregator.comsemrel import PartOfSpeech, Relation, load_wordnet, neighbourhood
from aggregator.grouping.languages import ENGLISH, frequency, is_stop_word, key_of, stem

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_UNSPACED_RUN = regex.compile(rf"[{_UNSPACED}]+")
_TOKEN = regex.compile(r"\d+(?:[.,]\d+)+|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*|[.!?:|]")
_ASCII_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|[A-Za-z0-9]+|[.!?:|]")  # the same, and far quicker
_CLITIC = re.compile(r"['’](?:s|d|m|ll|re|ve)\b|n['’]t\b")
_INITIALS = re.compile(r"\b[A-Z]\.(?:[A-Z]\.)+")
_ADDRESS = re.compile(r"https?://\S+")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_ACCENT = re.compile("[\u0300-\u036f]")
_EXTENSION = re.compile(r"\.[a-z]{2,5}$")
_URL_WORD = regex.compile(r"(?<![\p{L}\p{N}])\p{L}[\p{L}\p{M}]+(?![\p{L}\p{N}])")
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 2)}
_LONGEST_WORD = 40

BREAKS = frozenset(".!?:|")


class Term(NamedTuple):
    key: int
    frequency: int  # in the language at large
    is_number: bool
    stem: str  # lower case, without accents
    concepts: tuple[int, ...]  # its WordNet neighbourhood, own concept first


def tokens(text: str) -> list[str]:
    """Words as written, and the marks that end a sentence. Unspaced scripts give overlapping pairs."""
    text = _INITIALS.sub(lambda found: found[0].replace(".", ""), _CLITIC.sub("", _ADDRESS.sub(" ", text)))
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return list(_TOKEN.findall(_UNSPACED_RUN.sub(lambda run: _character_pairs(run[0]), text)))


def _character_pairs(run: str) -> str:
    return " " + " ".join(run[at : at + 2] for at in range(max(len(run) - 1, 1))) + " "


def url_parts(url: str) -> tuple[str, list[str]]:
    """A URL's host, and the words of its path."""
    try:
        parts = urlsplit(url[:1000].lower())
    except ValueError:
        return "", []
    words = _URL_WORD.findall(_EXTENSION.sub("", unquote(parts.path)))
    return parts.netloc.removeprefix("www."), words


@lru_cache(1 << 15)
def term_of(word: str, language: int) -> Term | None:
    """What a lower-case word stands for, or None for a stop word."""
    if word in BREAKS or len(word) > _LONGEST_WORD:
        return None
    if language == ENGLISH:
        word = _NUMBERS.get(word, word)
    if word[0].isdigit():
        digits = word.replace(",", "").replace(".", "")
        return Term(key_of(digits), max(56 - 6 * len(digits), 32), True, digits, ())
    if len(word) < 2 or is_stop_word(word, language):
        return None
    root, concepts = _look_up(word) if language == ENGLISH else (word, ())
    stemmed = _without_accents(stem(root, language)) or word
    return Term(key_of(stemmed), frequency(word, language), False, stemmed, concepts)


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
    elif not word.endswith(("s", "ed", "ing")):
        root = (wordnet.base_forms(word, PartOfSpeech.VERB) or [word])[0]
    return root, tuple(neighbourhood(concept).distances)
