"""ComSemRel (Gebru, 2012): how alike two news items are, by their words, WordNet and their links.

>>> round(text_similarity("car", "ambulance"), 3)
0.8

docs/how-it-works/comsemrel.md defines the measure.
"""

from aggregator.comsemrel.concepts import (
    Concept,
    ConceptSet,
    Neighbourhood,
    concept_name,
    concept_of,
    concept_set,
    enclosure,
    neighbourhood,
    neighbours,
)
from aggregator.comsemrel.items import (
    Hyperlink,
    Item,
    ItemComparison,
    compare_items,
    hyperlink_similarity,
    level_similarity,
    link_similarity,
)
from aggregator.comsemrel.texts import (
    TextComparison,
    Weight,
    compare_concepts,
    compare_texts,
    compare_urls,
    text_similarity,
)
from aggregator.comsemrel.wordnet import UPWARD, Edge, PartOfSpeech, Relation, WordNet, load_wordnet
from aggregator.comsemrel.words import STOP_WORDS, text_words, url_words

__all__ = [
    "STOP_WORDS",
    "UPWARD",
    "Concept",
    "ConceptSet",
    "Edge",
    "Hyperlink",
    "Item",
    "ItemComparison",
    "Neighbourhood",
    "PartOfSpeech",
    "Relation",
    "TextComparison",
    "Weight",
    "WordNet",
    "compare_concepts",
    "compare_items",
    "compare_texts",
    "compare_urls",
    "concept_name",
    "concept_of",
    "concept_set",
    "enclosure",
    "hyperlink_similarity",
    "level_similarity",
    "link_similarity",
    "load_wordnet",
    "neighbourhood",
    "neighbours",
    "text_similarity",
    "text_words",
    "url_words",
]
