"""Refit the shipped topic weights, or print the figures behind docs/how-it-works/topics.md.

    python -m scripts.fit_topics fit FILE...        rewrites aggregator/grouping/data/topic_weights.json
    python -m scripts.fit_topics validate FILE...   scores each third of the files by a fit on the others
    python -m scripts.fit_topics score FILE...      scores them by the shipped weights

The files need `subject` labels. The columns are F1, precision, B-cubed and topics as a share of the items:
first as the items arrive by the hour, then for topics formed in one batch.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from statistics import fmean, harmonic_mean

from aggregator.evaluation.labelled import read_news_file
from aggregator.evaluation.quality import quality
from aggregator.evaluation.topic_fitting import Day, day_of, fit_topic_weights
from aggregator.grouping.topics.arranging import Judge
from aggregator.grouping.topics.judging import SHIPPED_FILE, judge_by, shipped_judge

FOLDS = 3


def figures(day: Day, judge: Judge) -> tuple[float, ...]:
    topics: dict[int, list[int]] = {}
    for item, topic in day.topics(judge).items():
        topics.setdefault(topic, []).append(item)
    found, subjects = quality(list(topics.values()), day.subjects), Counter(day.subjects)
    shares = [
        (count**2 / len(items), count**2 / subjects[subject])
        for items in topics.values()
        for subject, count in Counter(day.subjects[item] for item in items).items()
    ]
    bcubed = harmonic_mean([sum(column) / len(day.subjects) for column in zip(*shares, strict=True)])
    return found.f1, found.precision, bcubed, len(topics) / len(day.subjects)


def print_row(label: str, rows: list[tuple[float, ...]]) -> None:
    print(f"{label:20}", *(f"{fmean(column):.3f}" for column in zip(*rows, strict=True)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=("fit", "validate", "score"))
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    files = sorted((read_news_file(path, labelled=True) for path in arguments.files), key=lambda n: n.name)
    if lacking := [news.name for news in files if not news.subjects]:
        parser.error(f"not every item has a subject in {', '.join(lacking)}")
    if arguments.action == "validate" and len(files) < FOLDS:
        parser.error(f"validating needs {FOLDS} files or more")
    days = [day_of(news) for news in files]
    if arguments.action == "fit":
        SHIPPED_FILE.write_text(json.dumps(fit_topic_weights(days), indent=1) + "\n", encoding="utf-8")
        return
    judges = [shipped_judge()] * FOLDS
    if arguments.action == "validate":
        others = [[day for at, day in enumerate(days) if at % FOLDS != fold] for fold in range(FOLDS)]
        judges = [judge_by(fit_topic_weights(each)) for each in others]
    rows = []
    for at, (news, day) in enumerate(zip(files, days, strict=True)):
        rows.append(figures(day, judges[at % FOLDS]) + figures(day.at_once(), judges[at % FOLDS]))
        print_row(news.name, rows[-1:])
    print_row("mean", rows)


if __name__ == "__main__":
    main()
