"""What WordNet says of a lower-case English word of a headline, which is too terse to parse."""

from functools import lru_cache

from aggregator.comsemrel import PartOfSpeech, load_wordnet

_REMEMBERED = 1 << 12


@lru_cache(_REMEMBERED)
def _senses(word: str) -> tuple[int, ...]:
    return tuple(load_wordnet().senses(word))


def _count(word: str, *parts: PartOfSpeech) -> int:
    return sum(load_wordnet().part_of_speech(sense) in parts for sense in _senses(word))


def is_verb(word: str) -> bool:
    """Whether it is likely to say what happened: "seize", "survives" or "refloated"."""
    verbs, others = _count(word, PartOfSpeech.VERB), _count(word, PartOfSpeech.NOUN, PartOfSpeech.ADJECTIVE)
    if not verbs or word.endswith("ing"):
        return False
    return verbs > others or word.endswith("ed") or (word.endswith("s") and 2 * verbs >= others)


def is_noun(word: str) -> bool:
    return _count(word, PartOfSpeech.NOUN) > 0 and not is_verb(word)


def are_kin(ours: list[str], theirs: list[str]) -> bool:
    """Whether, in any of their senses, two of the words are synonyms, of one root, or parent and child."""
    first, second = ({sense for word in words for sense in _senses(word)} for words in (ours, theirs))
    return not (first.isdisjoint(_widened(second)) and second.isdisjoint(_widened(first)))


def _widened(senses: set[int]) -> set[int]:
    return senses.union(*map(_one_step_from, senses))


@lru_cache(_REMEMBERED)
def _one_step_from(sense: int) -> tuple[int, ...]:
    return tuple(edge.target for edge in load_wordnet().edges(sense))
