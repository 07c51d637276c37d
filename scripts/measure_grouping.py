"""Print the figures behind docs/how-it-works/grouping-quality.md.

    python scripts/measure_grouping.py TABLE FILE... [--fit FILE...] [--model FOLDER]

TABLE is one of methods, subsets, ablation and order. Each labelled FILE is scored by the shipped weights,
or by weights fitted afresh on the files after --fit, which `ablation` needs. With the sentence model's
FOLDER, `methods` includes embeddings.
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from aggregator.evaluation.examples import Examples, examples, source_subsets
from aggregator.evaluation.fitting import TUNED, fit_model, fit_network
from aggregator.evaluation.labelled import NewsFile, read_news_file
from aggregator.evaluation.quality import quality
from aggregator.evaluation.replay import Reader, polls, replay, replayed_stories
from aggregator.grouping.evidence import Clue
from aggregator.grouping.linkage import THRESHOLDS
from aggregator.grouping.scoring.model import Model, shipped_model
from aggregator.grouping.scoring.signals import KINDS
from aggregator.grouping.text.profiles import lead
from aggregator.stories.sentence_model import load_encoder
from aggregator.values import Method

SUBSETS = 30

Groups = list[list[int]]
Vectors = dict[str, dict[int, bytes]]  # by file name


def figures(news: NewsFile, groups: Groups) -> tuple[float, ...]:
    """F1, precision, recall, the share of repeats that get a row, and the share of stories that get none."""
    found = quality(groups, news.stories)
    shown = {news.stories[min(group, key=lambda key: news.documents[key].published)] for group in groups}
    stories = len(set(news.stories))
    repeats = (len(groups) - len(shown)) / max(len(news.ids) - stories, 1)
    return found.f1, found.precision, found.recall, repeats, 1 - len(shown) / stories


def print_row(label: str, rows: list[tuple[float, ...]]) -> None:
    means = (f"{fmean(column):.3f}" for column in zip(*rows, strict=True))
    print("|", " | ".join((label, *means)), "|", flush=True)


def methods(files: list[NewsFile], model: Model, vectors: Vectors) -> None:
    for method in Method if vectors else (Method.PUBLISHED, Method.TUNED):
        rows = defaultdict(list)
        for news in files:
            readers = {strictness: Reader(threshold) for strictness, threshold in THRESHOLDS.items()}
            given = vectors[news.name] if method is Method.EMBEDDINGS else None
            replay(polls(news.documents), method, vectors=given, model=model, readers=[*readers.values()])
            for strictness, reader in readers.items():
                rows[strictness].append(figures(news, reader.stories()))
        for strictness, found in rows.items():
            print_row(f"{method}, {strictness}", found)


def subsets(files: list[NewsFile], model: Model) -> None:
    """Random sets of five feeds, each in one batch. A file's sets are counted together."""
    for news in files:
        groups, stories = [], []
        for number, subset in enumerate(source_subsets(news.documents, SUBSETS, seed=1)):
            documents = [replace(each, id=len(stories) + at) for at, each in enumerate(subset)]
            stories += [f"{number} {news.stories[each.id]}" for each in subset]
            groups += replayed_stories([documents], model=model)
        if stories:
            found = quality(groups, stories)
            print_row(news.name, [(found.f1, found.precision, found.recall)])


def ablation(files: list[NewsFile], lessons: list[Examples]) -> None:
    """Refitted without each family of signals. For speed, each file arrives in one batch."""
    for clue in (
        "nothing",
        *dict.fromkeys(KINDS[name].clue for name in TUNED if KINDS[name].clue is not None),
    ):
        names = [name for name in TUNED if KINDS[name].clue is not clue]
        model = replace(shipped_model(), tuned=fit_network(lessons, names))
        rows = [figures(news, replayed_stories([news.documents], model=model)) for news in files]
        print_row(clue.name.lower() if isinstance(clue, Clue) else clue, rows)


def order(files: list[NewsFile], model: Model) -> None:
    """Agreement (pairwise F1) of polling feed by feed, in a random order, with polling by the hour."""
    for news in files:
        by_hour = replayed_stories(polls(news.documents), model=model)
        story_of = {member: str(story[0]) for story in by_hour for member in story}
        sources = sorted({document.source for document in news.documents})
        random.Random(0).shuffle(sources)
        batches = defaultdict(list)
        for document in news.documents:
            batches[document.published.date(), sources.index(document.source)].append(document)
        by_feed = replayed_stories([batches[key] for key in sorted(batches)], model=model)
        print_row(news.name, [(quality(by_feed, [story_of[key] for key in sorted(story_of)]).f1,)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", choices=("methods", "subsets", "ablation", "order"))
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--fit", nargs="+", type=Path, default=[])
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    if arguments.table == "ablation" and not arguments.fit:
        parser.error("ablation needs --fit")
    files = [read_news_file(path, labelled=True) for path in arguments.files]
    fitted_on = [read_news_file(path, labelled=True) for path in arguments.fit]
    plain = [examples(news.documents, news.stories) for news in fitted_on]
    if arguments.table == "ablation":
        ablation(files, plain)
        return
    encoder = arguments.model and load_encoder(arguments.model)
    vectors = {
        news.name: dict(enumerate(encoder.encode([lead(document) for document in news.documents])))
        for news in (files + fitted_on if encoder else ())
    }
    embedded = [examples(news.documents, news.stories, vectors[news.name]) for news in fitted_on if vectors]
    model = fit_model(plain, embedded, shipped_model(), afresh=True)
    if arguments.table == "methods":
        methods(files, model, vectors)
    else:
        {"subsets": subsets, "order": order}[arguments.table](files, model)


if __name__ == "__main__":
    main()
