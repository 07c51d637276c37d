import shutil
import warnings
from itertools import combinations_with_replacement
from math import log
from pathlib import Path

import pytest

from aggregator.comsemrel import STOP_WORDS, PartOfSpeech, concept_name, concept_of, load_wordnet
from aggregator.grouping.text.languages import ENGLISH, UNLISTED, frequency
from aggregator.lab.taxonomy import (
    WORD_MEASURES,
    information,
    kinship,
    nearest_words,
    text_score,
    word_counts,
)

SOURCE = Path("/usr/share/wordnet")
NOUNS = [
    "dog",
    "cat",
    "car",
    "ambulance",
    "paris",
    "london",
    "president",
    "election",
    "wine",
    "water",
    "entity",
    "einstein",
]
VERBS = ["whisper", "shout", "speak", "stroll", "limp"]


def related(first, second):
    return kinship(concept_of(first), concept_of(second))


def follows_wu_and_palmer(a, b):
    """nltk does not always: it picks the ancestor by its least depth, and may reach it from above."""
    lowest = a.lowest_common_hypernyms(b)
    return lowest == a.lowest_common_hypernyms(b, use_min_depth=True) and all(
        (lowest[0], each.shortest_path_distance(lowest[0])) in each.hypernym_distances() for each in (a, b)
    )


@pytest.fixture(scope="module")
def nltk_wordnet(tmp_path_factory):
    if not (SOURCE / "data.noun").exists():
        pytest.skip("wordnet-base is not installed")
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class EnglishOnly(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            return None

    folder = tmp_path_factory.mktemp("wordnet")
    for file in (file for pattern in ("data.*", "index.*", "*.exc") for file in SOURCE.glob(pattern)):
        shutil.copy(file, folder)
    # Debian leaves out the names of the lexicographers' files, which no measure reads.
    (folder / "lexnames").write_text("".join(f"{number} file{number} 0\n" for number in range(45)))
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setattr(nltk.data, "path", [str(folder)])
        yield EnglishOnly(str(folder), None)


@pytest.mark.parametrize(
    ("words", "part", "deepest"), [(NOUNS, "noun", "rock_hind"), (VERBS, "verb", "embargo")]
)
def test_the_measures_agree_with_nltk(nltk_wordnet, words, part, deepest):
    pos, wordnet = part[0], load_wordnet()
    ours = {nltk_wordnet.synsets(word, pos)[0]: wordnet.senses(word, PartOfSpeech(part))[0] for word in words}
    depth = max(synset.max_depth() for synset in nltk_wordnet.synsets(deepest, pos))
    under, totals = word_counts()
    rare = 10 ** (UNLISTED / 10)
    counts, waiting = {0: totals[part] + rare}, list(ours.items())
    for synset, concept in waiting:
        counts[synset.offset()] = under.get(concept, 0) + rare
        parents = {(wordnet.name(edge.target), edge.relation): edge.target for edge in wordnet.edges(concept)}
        for relation, above in (("is a", synset.hypernyms()), ("instance of", synset.instance_hypernyms())):
            waiting += [(each, parents[each.lemma_names()[0].replace("_", " "), relation]) for each in above]
    content, compared = {pos: counts}, 0
    for a, b in combinations_with_replacement(ours, 2):
        found, path = kinship(ours[a], ours[b]), a.path_similarity(b, simulate_root=False)
        assert (found and found.path()) == path
        if found is None:
            continue
        assert found.leacock_chodorow() == pytest.approx(log(2 * depth * path))
        assert found.resnik() == pytest.approx(a.res_similarity(b, content), abs=1e-9)
        if follows_wu_and_palmer(a, b):
            assert found.wu_palmer() == pytest.approx(a.wup_similarity(b, simulate_root=False))
            compared += 1
        if a != b and "entity.n.01" not in (a.name(), b.name()):
            assert found.lin() == pytest.approx(a.lin_similarity(b, content), abs=1e-9)
            assert found.jiang_conrath() == pytest.approx(1 / a.jcn_similarity(b, content))
    assert compared > len(words)


def test_dog_and_cat_by_hand():
    # dog, canine, carnivore, feline, cat; carnivore is the twelfth concept from the top.
    found = related("dog", "cat")
    assert (found.path(), found.leacock_chodorow(), found.wu_palmer()) == pytest.approx(
        (1 / 5, -log(5 / 38), 24 / 28)
    )
    assert set(map(concept_name, found.drawn().distances)) == {"dog", "canine", "carnivore", "feline", "cat"}


def test_a_concept_counts_its_share_of_each_word_under_it():
    wordnet, weekday = load_wordnet(), concept_of("weekday")
    days = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday"]
    words = ["weekday", "midweek", "mon", "tues", "wed", "th", "fri", "sat", *days]
    listed = [word for word in words if frequency(word, ENGLISH) > UNLISTED and word not in STOP_WORDS]
    expected = sum(10 ** (frequency(word, ENGLISH) / 10) / len(wordnet.senses(word)) for word in listed)
    assert word_counts()[0][weekday] == pytest.approx(expected)
    assert information(concept_of("entity")) == pytest.approx(0, abs=1e-9)


def test_a_concept_is_wholly_like_itself():
    for word in ("dog", "entity"):
        same = related(word, word)
        assert (same.path(), same.wu_palmer(), same.lin(), same.jiang_conrath()) == (1, 1, 1, 0)


@pytest.mark.parametrize("words", [("dog", "blorf"), ("dog", "speak"), ("quickly", "quickly")])
def test_words_outside_one_hierarchy_give_no_evidence(words):
    assert related(*words) is None


def test_texts_take_each_concepts_best_match():
    path, *_, jiang_conrath = WORD_MEASURES
    assert text_score(path, "dog", "the dog and the cat") == pytest.approx((1 + 1 + 1 / 5) / 3)
    assert text_score(jiang_conrath, "dog", "dogs") == 1
    assert text_score(path, "dog", "") is None
    assert nearest_words("dog car blorf", "ambulance cat") == [("car", "ambulance"), ("dog", "cat")]
    assert nearest_words("cars dog", "car cat") == [("dog", "cat")]
