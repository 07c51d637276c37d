"""Print the figures behind docs/how-it-works/grouping-quality.md.

    python scripts/measure_grouping.py TABLE FILE... [--unfitted FILE] [--model FOLDER]

TABLE is one of methods, subsets, ablation and order. Each labelled FILE is scored by weights that were
fitted on the others. With the sentence model's FOLDER, `methods` includes the embeddings method.
"""

import argparse
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np

from aggregator.evaluation import fitting
from aggregator.evaluation.labelled import NewsFile, read_news_file
from aggregator.evaluation.quality import Quality, quality
from aggregator.evaluation.replay import polls, replay
from aggregator.grouping.documents import Document
from aggregator.grouping.evidence import Clue
from aggregator.grouping.linkage import form_stories
from aggregator.grouping.scoring import likeness, window
from aggregator.grouping.scoring.model import Model, shipped_model
from aggregator.grouping.scoring.signals import KINDS
from aggregator.grouping.text.profiles import lead
from aggregator.stories.sentence_model import load_encoder
from aggregator.values import Method, Pair, Strictness

SUBSETS = 30

Vectors = dict[str, dict[int, bytes]]  # by file name


def held_out_models(files: list[NewsFile], vectors: Vectors) -> Iterator[tuple[NewsFile, Model]]:
    plain = [fitting.examples(news.documents, news.stories) for news in files]
    embedded = [fitting.examples(n.documents, n.stories, vectors[n.name]) for n in files if vectors]
    for at, news in enumerate(files):
        others = (plain[:at] + plain[at + 1 :], embedded[:at] + embedded[at + 1 :])
        yield news, fitting.fit_model(*others, shipped_model(), afresh=True)


def judge(news: NewsFile, pairs: list[Pair], strictness: Strictness = Strictness.BALANCED) -> Quality:
    return quality(form_stories(range(len(news.ids)), pairs, strictness), news.stories, news.subjects)


def print_row(label: str, found: list[Quality], *, each: bool = True) -> None:
    cells = [f"{fmean(getattr(q, name) for q in found):.3f}" for name in ("f1", "precision", "recall")]
    for q in found if each else ():
        unrelated = "" if q.unrelated is None else f", {q.unrelated:.1%}"
        cells.append(f"{q.f1:.2f} ({q.precision:.2f}{unrelated})")
    print("|", " | ".join((label, *cells)), "|", flush=True)


def methods(files: list[NewsFile], unfitted: list[NewsFile], vectors: Vectors) -> None:
    models = list(held_out_models(files, vectors))
    for method in Method if vectors else (Method.PUBLISHED, Method.TUNED):
        given = vectors if method is Method.EMBEDDINGS else {}
        for cases in (models, *([(news, shipped_model())] for news in unfitted)):
            scored = [
                (news, replay(polls(news.documents), method, vectors=given.get(news.name), model=model))
                for news, model in cases
            ]
            for strictness in Strictness:
                label = f"{method}, {strictness}" + ("" if cases is models else f", {cases[0][0].name}")
                print_row(label, [judge(news, pairs, strictness) for news, pairs in scored])


def subsets(files: list[NewsFile]) -> None:
    for news, model in held_out_models(files, {}):
        groups, stories = [], []
        for number, subset in enumerate(fitting.source_subsets(news.documents, SUBSETS, seed=1)):
            documents = [replace(each, id=len(stories) + at) for at, each in enumerate(subset)]
            stories += [f"{number} {news.stories[each.id]}" for each in subset]
            groups += form_stories([each.id for each in documents], replay([documents], model=model))
        print_row(f"{news.name}, {len(stories) // SUBSETS} items", [quality(groups, stories)], each=False)


def ablation(files: list[NewsFile]) -> None:
    """For speed, each file arrives in one batch here, unless it is longer than a week."""
    batches = [days if len(days := daily(news.documents)) > 7 else [news.documents] for news in files]

    def measure(label: str, examples: list[fitting.Examples], without: Sequence[str] = ()) -> None:
        names = [name for name in fitting.TUNED if name not in without]
        found = []
        for at, news in enumerate(files):
            weights = fitting.fit_weights(examples[:at] + examples[at + 1 :], names)
            model = replace(shipped_model(), tuned=weights)
            found.append(judge(news, replay(batches[at], model=model)))
        print_row(label, found, each=False)

    def all_examples() -> list[fitting.Examples]:
        return [fitting.examples(news.documents, news.stories) for news in files]

    usual = all_examples()
    measure("nothing", usual)
    for label, removal in {
        "WordNet enclosure": patch.dict(likeness.SHARES, {Clue.WORDNET: 0}),
        "n-grams": patch.dict(likeness.SHARES, {Clue.SPELLING: 0}),
        "boilerplate discount": patch.object(window, "_freshness", lambda bags, *_: np.ones(len(bags.rows))),
    }.items():
        with removal:
            measure(label, all_examples())
    for clue in Clue:
        if family := [name for name in fitting.TUNED if KINDS[name].clue is clue]:
            measure(", ".join(family), usual, family)


def daily(documents: Iterable[Document]) -> list[list[Document]]:
    days: dict[int, list[Document]] = {}
    for document in documents:
        days.setdefault(document.published.toordinal(), []).append(document)
    return [days[day] for day in sorted(days)]


def order(files: list[NewsFile]) -> None:
    """Agreement (pairwise F1) of polling feed by feed, in a random order, with polling by the hour."""
    for news in files:
        members = range(len(news.ids))
        by_hour = {
            m: str(story[0]) for story in form_stories(members, replay(polls(news.documents))) for m in story
        }
        sources = sorted({document.source for document in news.documents})
        random.Random(0).shuffle(sources)
        batches = [
            batch
            for day in daily(news.documents)
            for source in sources
            if (batch := [document for document in day if document.source == source])
        ]
        agreement = quality(form_stories(members, replay(batches)), [by_hour[member] for member in members])
        print(f"| {news.name} | {agreement.f1:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", choices=("methods", "subsets", "ablation", "order"))
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--unfitted", action="append", default=[], type=Path)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    files = [read_news_file(path, labelled=True) for path in arguments.files]
    unfitted = [read_news_file(path, labelled=True) for path in arguments.unfitted]
    if arguments.table == "methods":
        encoder = arguments.model and load_encoder(arguments.model)
        vectors = {
            news.name: dict(enumerate(encoder.encode([lead(document) for document in news.documents])))
            for news in (files + unfitted if encoder else ())
        }
        methods(files, unfitted, vectors)
    else:
        {"subsets": subsets, "ablation": ablation, "order": order}[arguments.table](files)


if __name__ == "__main__":
    main()
