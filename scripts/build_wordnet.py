"""Rebuild aggregator/comsemrel/data/wordnet.zip from WordNet 3.0's database files.

Usage: python scripts/build_wordnet.py [FOLDER]
FOLDER defaults to /usr/share/wordnet, where Debian's wordnet-base puts them.

Concepts are numbered in the order of WordNet's noun, verb, adjective and adverb files, and `parts` lists
the first of each. Each table is a `.lengths` member and a `.values` member. Text is ASCII; integers are
32-bit and little-endian, stored as four byte planes. A row of each table is:

    lemmas      a lemma; sorted
    senses      the concepts of the lemma in the same row
    exceptions  part:form:base; sorted
    names       a concept's first synonym
    edges       a concept's edges, each as target * 8 + relation
"""

import struct
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from aggregator.comsemrel.wordnet import DATA_FILE, RELATION_BITS, PartOfSpeech, Relation

FILE_NAMES = dict(zip(PartOfSpeech, ("noun", "verb", "adj", "adv"), strict=True))
POINTER_TARGETS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
POINTERS = {
    "@": Relation.IS_A,
    "@i": Relation.INSTANCE_OF,
    "#p": Relation.PART_OF,
    "#m": Relation.MEMBER_OF,
    "#s": Relation.SUBSTANCE_OF,
    "\\": Relation.PERTAINS_TO,
    "+": Relation.DERIVED,
}

Numbers = dict[tuple[str, str], int]  # (file name, offset in it) to concept


def records(path: Path) -> Iterator[list[str]]:
    for line in path.read_text("ascii").splitlines():
        if not line.startswith(" "):  # the licence is indented
            yield line.partition("|")[0].split()


def integers(values: Sequence[int]) -> bytes:
    """32-bit numbers, one byte plane after another: they compress far better that way."""
    packed = struct.pack(f"<{len(values)}I", *values)
    return b"".join(packed[plane::4] for plane in range(4))


def lists(name: str, rows: Sequence[Sequence[int]]) -> dict[str, bytes]:
    return {
        f"{name}.lengths": integers([len(row) for row in rows]),
        f"{name}.values": integers([value for row in rows for value in row]),
    }


def strings(name: str, rows: Iterable[str]) -> dict[str, bytes]:
    encoded = [row.encode("ascii") for row in rows]
    return {f"{name}.lengths": integers([len(row) for row in encoded]), f"{name}.values": b"".join(encoded)}


def edges_of(synset: list[str], numbers: Numbers) -> list[int]:
    count_at = 4 + 2 * int(synset[3], 16)
    edges = []
    for at in range(count_at + 1, count_at + 1 + 4 * int(synset[count_at]), 4):
        symbol, offset, part = synset[at : at + 3]
        if symbol in POINTERS:
            target = numbers[POINTER_TARGETS[part], offset]
            edges.append(target << RELATION_BITS | list(Relation).index(POINTERS[symbol]))
    return list(dict.fromkeys(edges))


def build(folder: Path) -> dict[str, bytes]:
    synsets = [(name, row) for name in FILE_NAMES.values() for row in records(folder / f"data.{name}")]
    numbers = {(name, row[0]): number for number, (name, row) in enumerate(synsets)}
    senses = defaultdict(list)
    exceptions = []
    for part, name in FILE_NAMES.items():
        for row in records(folder / f"index.{name}"):
            senses[row[0].replace("_", " ")] += [numbers[name, offset] for offset in row[-int(row[2]) :]]
        for form, *bases in records(folder / f"{name}.exc"):
            exceptions += [f"{part}:{form}:{base}".replace("_", " ") for base in bases]
    lemmas = sorted(senses)
    files = [name for name, _ in synsets]
    notice = [line for line in (folder / "data.noun").read_text("ascii").splitlines() if line[0] == " "]
    return {
        "LICENSE": "".join(line[4:].strip() + "\n" for line in notice).encode(),
        "parts": integers([files.index(name) for name in FILE_NAMES.values()]),
        **strings("lemmas", lemmas),
        **lists("senses", [senses[lemma] for lemma in lemmas]),
        **strings("exceptions", sorted(exceptions, key=lambda row: row[: row.rindex(":") + 1])),
        **strings("names", (row[4].partition("(")[0].replace("_", " ") for _, row in synsets)),
        **lists("edges", [edges_of(row, numbers) for _, row in synsets]),
    }


def main(folder: str = "/usr/share/wordnet") -> None:
    members = build(Path(folder))
    with zipfile.ZipFile(DATA_FILE, "w") as archive:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so a rebuild gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=9)
    DATA_FILE.with_name("LICENSE-WordNet").write_bytes(members["LICENSE"])
    print(f"{DATA_FILE}: {DATA_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
