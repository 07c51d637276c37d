from pathlib import Path
from typing import Annotated

import typer

from aggregator.cli.charts import Chart, PlotOption, save_charts, text_chart
from aggregator.cli.invocation import JsonOption, invocation, new_app
from aggregator.cli.news_files import MethodOption, WeightsOption, replay_file
from aggregator.cli.output import print_json, print_table, say
from aggregator.evaluation.labelled import read_news_file
from aggregator.evaluation.quality import quality
from aggregator.evaluation.replay import Reader
from aggregator.grouping.linkage import THRESHOLDS

app = new_app()

_CURVE = [step / 20 for step in range(1, 20)]


@app.command()
def evaluate(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="JSON Lines as for `group`, with a `story` label in each.")],
    method: MethodOption = None,
    weights: WeightsOption = None,
    plot: PlotOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score a labelled file's grouping at each strictness, and plot precision against recall."""
    news = read_news_file(file, labelled=True)
    if len(set(news.stories)) == len(news.stories):
        say("No two items have the same story label, so recall means nothing here.")
    readers = {threshold: Reader(threshold) for threshold in sorted({*_CURVE, *THRESHOLDS.values()})}
    replay_file(invocation(context).settings, news, method, weights, *readers.values())
    found = {at: quality(reader.stories(), news.stories, news.subjects) for at, reader in readers.items()}
    marks = {strictness.value: found[threshold] for strictness, threshold in THRESHOLDS.items()}
    curve = [(at.recall, at.precision) for at in found.values()]
    marked = {name: (at.recall, at.precision) for name, at in marks.items()}
    chart = Chart(news.name, "Recall", "Precision", {"": curve}, marked)
    if as_json:
        names = {threshold: strictness for strictness, threshold in THRESHOLDS.items()}
        for threshold, at in found.items():
            figures = {"precision": at.precision, "recall": at.recall, "f1": at.f1, "unrelated": at.unrelated}
            print_json({"threshold": threshold, "strictness": names.get(threshold), **figures})
    else:
        rows = (
            (name, f"{at.precision:.3f}", f"{at.recall:.3f}", f"{at.f1:.3f}", _share(at.unrelated))
            for name, at in marks.items()
        )
        print_table(("Strictness", "Precision", "Recall", "F1", "Unrelated"), rows)
        print(f"\n{text_chart(chart)}")
    if plot:
        save_charts(plot, [chart])


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
