"""“More like this” and “less like this”, which set weights in the reader's profile."""

from collections.abc import Mapping, Sequence

from aggregator.briefing.taste import telling_words
from aggregator.errors import InputError
from aggregator.store.discovery.interests import own_weights, remove_weight, set_weights
from aggregator.store.engine.database import Connection
from aggregator.store.reading.stories import Entry
from aggregator.values.interests import Weights, concept_key

_WEIGHT = 0.5  # so that one shared word doubles or halves a score, and two have the full effect


def words_for(reports: Sequence[Entry]) -> list[str]:
    if words := telling_words([report.title for report in reports]):
        return list(map(concept_key, words))
    raise InputError("This headline has no words to learn from.")


def give_opinion(db: Connection, user_id: int, words: Sequence[str], more: bool) -> dict[str, float | None]:
    """Returns the weights as they were. Saying it again, or over a stronger weight, changes nothing."""
    own = own_weights(db, user_id).concepts
    stronger, weight = (max, _WEIGHT) if more else (min, -_WEIGHT)
    set_weights(db, user_id, Weights({word: stronger(own.get(word, 0), weight) for word in words}))
    return {word: own.get(word) for word in words}


def take_back_opinion(db: Connection, user_id: int, earlier: Mapping[str, float | None]) -> None:
    for word in earlier:
        remove_weight(db, user_id, "concepts", word)
    set_weights(
        db, user_id, Weights({word: weight for word, weight in earlier.items() if weight is not None})
    )
