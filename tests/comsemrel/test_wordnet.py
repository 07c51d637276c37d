from pathlib import Path
from zipfile import ZipFile

import pytest

from aggregator.comsemrel import PartOfSpeech, Relation, load_wordnet
from aggregator.comsemrel.wordnet import DATA_FILE
from scripts.build_wordnet import build

SOURCE = Path("/usr/share/wordnet")


@pytest.mark.parametrize(
    ("word", "part", "bases"),
    [
        ("dies", PartOfSpeech.VERB, ["die"]),
        ("geese", PartOfSpeech.NOUN, ["goose"]),
        ("axes", PartOfSpeech.NOUN, ["ax", "axis"]),
        ("boss", PartOfSpeech.NOUN, ["boss"]),
        ("us", PartOfSpeech.NOUN, ["us"]),
        ("prime ministers", PartOfSpeech.NOUN, ["prime minister"]),
        ("zyrian", PartOfSpeech.NOUN, ["zyrian"]),
        ("", PartOfSpeech.NOUN, []),
        ("über", PartOfSpeech.ADJECTIVE, []),
    ],
)
def test_base_forms(word, part, bases):
    assert load_wordnet().base_forms(word, part) == bases


def test_nouns_come_before_verbs():
    wordnet = load_wordnet()
    senses = wordnet.senses("vote")
    assert [wordnet.part_of_speech(sense) for sense in senses] == ["noun"] * 5 + ["verb"] * 5
    assert wordnet.first_sense("vote") == senses[0]


def test_adjective_pertains_to_its_country():
    wordnet = load_wordnet()
    [egyptian] = wordnet.senses("egyptian", PartOfSpeech.ADJECTIVE)
    assert (egyptian, Relation.PERTAINS_TO, wordnet.first_sense("egypt")) in wordnet.edges(egyptian)


@pytest.mark.skipif(not (SOURCE / "data.noun").exists(), reason="wordnet-base is not installed")
def test_shipped_file_is_what_the_script_builds():
    with ZipFile(DATA_FILE) as archive:
        shipped = {name: archive.read(name) for name in archive.namelist()}
    assert [name for name, content in build(SOURCE).items() if shipped[name] != content] == []
