"""The labelled grouping scores, so that speed is never bought with them unnoticed."""

import sys
from collections.abc import Iterator

from comparison.bench import Bench
from comparison.programs import Aggregator, run
from comparison.results import Row


def quality(bench: Bench) -> Iterator[Row]:
    scorer, group = bench.shared / "tools" / "score_stories.py", Aggregator(bench.folder()).line("group")
    for labelled in sorted((bench.shared / "data" / "stories").glob("*.jsonl")):
        name, *figures = run([sys.executable, scorer, labelled, "--", *group]).split()
        scores = dict(figure.split("=") for figure in figures)
        yield Row(f"Grouping {name}", f"F1 {scores['f1']}", f"P {scores['precision']}, R {scores['recall']}")
