"""`aggregator lab experiment` and `aggregator lab table`."""

import json
from collections import defaultdict
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from aggregator.cli.charts import Chart, PlotOption, save_charts, text_chart
from aggregator.cli.invocation import JsonOption
from aggregator.cli.output import print_json, print_table, printable, say
from aggregator.comsemrel import Hyperlink
from aggregator.errors import InputError
from aggregator.evaluation.labelled import NewsFile, read_news_file
from aggregator.grouping.documents import WINDOW
from aggregator.grouping.urls import canonical_url
from aggregator.lab.experiment import Labelled, Trial, Web, run_experiment
from aggregator.lab.table import Day, score_measures
from aggregator.lab.tools import MAX_LINK_PART, checked_epsilon
from aggregator.pages.blocks import content_links
from aggregator.textfiles import decode_text, read_file

EpsilonOption = Annotated[int, typer.Option("--epsilon", "-e", help="How many steps up WordNet to go.")]

_MAX_LINKS = 20_000  # SimRank holds a score for every two pages that alike pages link to


def experiment(
    files: Annotated[list[Path], typer.Argument(help="Labelled JSON Lines, as for `evaluate`.")],
    links: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON Lines of `page`, `url` and `anchor`.")
    ] = None,
    epsilon: EpsilonOption = 1,
    pairs: Annotated[int, typer.Option(min=1, max=50_000, help="The most to draw of each kind.")] = 3000,
    plot: PlotOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare the measures on labelled pairs: their means, their ROC AUC, and a plot."""
    checked_epsilon(epsilon)
    web = _read_web(links) if links else {}
    charts = []
    for file, labelled in [(file, _labelled(read_news_file(file, labelled=True))) for file in files]:
        for trial in run_experiment(labelled, web, epsilon, pairs, WINDOW):
            title = f"{file.stem}, {trial.among}"
            if not trial.results:
                say(f"{title}: nothing to compare. {_pair_counts(trial)}")
                continue
            curves = {f"{result.measure} {result.auc:.3f}": result.curve for result in trial.results}
            charts.append(Chart(title, "Other pairs passed", "Same-story pairs passed", curves))
            if as_json:
                _print_rows(file, trial)
            else:
                _print_report(trial, charts[-1])
    if not charts:
        raise InputError("The experiment needs pairs of one story and pairs of two, within 72 hours.")
    if plot:
        save_charts(plot, charts)


def table(
    files: Annotated[list[Path], typer.Argument(help="Labelled JSON Lines, with links in `content`.")],
    pairs: Annotated[int, typer.Option(min=1, max=50_000, help="The most of each kind from a file.")] = 500,
    as_json: JsonOption = False,
) -> None:
    """Score every measure alone as a judge of "same story" and of "same subject"."""
    rows = score_measures(map(_read_day, files), pairs)
    whole = rows[0]
    if whole.story_auc is None and whole.story_in_subject_auc is None:
        raise InputError("The table needs pairs of one story and pairs of two, within 72 hours.")
    if as_json:
        for row in rows:
            print_json(asdict(row))
        return
    print(
        f"Pairs: {whole.story_pairs:,} of one story, {whole.subject_pairs:,} of one subject and two stories, "
        f"{whole.unrelated_pairs:,} unrelated.\nAUC: story and subject against unrelated, and story against "
        "subject. Evidence: the share that scores above 0.\n"
    )
    cells = (
        (
            row.measure,
            *_figures(".3f", row.story_auc, row.subject_auc, row.story_in_subject_auc),
            " / ".join(_figures(".1%", row.story_evidence, row.subject_evidence, row.unrelated_evidence)),
            *_figures(".3f", row.milliseconds),
        )
        for row in rows
    )
    print_table(("Measure", "Story", "Subject", "Story in subject", "Evidence", "ms a pair"), cells)
    for row in rows:
        if row.refused:
            say(f"{row.measure} leaves out {row.refused} of {len(files)} files: their graphs are too large.")


def _figures(form: str, *values: float | None) -> list[str]:
    return ["-" if value is None else format(value, form) for value in values]


def _pair_counts(trial: Trial) -> str:
    return (
        f"Pairs: {trial.same_pairs} same-story, {trial.other_pairs} other, {trial.subject_pairs} in subject."
    )


def _print_rows(file: Path, trial: Trial) -> None:
    counts = {name: getattr(trial, name) for name in ("same_pairs", "other_pairs", "subject_pairs")}
    for result in trial.results:
        figures = {name: value for name, value in asdict(result).items() if name != "curve"}
        print_json({"file": file.stem, "among": trial.among, **counts, **figures})


def _print_report(trial: Trial, chart: Chart) -> None:
    print(f"{printable(chart.title)}. {_pair_counts(trial)}\n")
    rows = (
        (result.measure, *_figures(".3f", result.same, result.other, result.auc, result.auc_in_subject))
        for result in trial.results
    )
    print_table(("Measure", "Same story", "Other", "AUC", "AUC in subject"), rows)
    print(f"\n{text_chart(chart)}\n")


def _read_day(file: Path) -> Day:
    news = read_news_file(file, labelled=True)
    contents = zip(news.contents, news.documents, strict=True)
    return Day(_labelled(news), [content_links(content, each.url) for content, each in contents])


def _labelled(news: NewsFile) -> list[Labelled]:
    return [
        Labelled(each.title, each.text, _page_name(each.url), each.published, story, subject or "")
        for each, story, subject in zip_longest(news.documents, news.stories, news.subjects)
    ]


def _read_web(file: Path) -> Web:
    lines = decode_text(read_file(file, 20)).split("\n")
    rows = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not 0 < len(rows) <= _MAX_LINKS:
        raise InputError(f"{file} must hold from 1 to {_MAX_LINKS:,} links, not {len(rows):,}.")
    web = defaultdict(list)
    for number, line in rows:
        try:
            row = json.loads(line)
            page, url, anchor = row["page"].strip(), row["url"].strip(), (row.get("anchor") or "").strip()
        except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
            page = url = anchor = ""
        if not page or not url:
            raise InputError(f'{file}, line {number}: expected a JSON object with "page" and "url" as text.')
        web[_page_name(page)].append(Hyperlink(_page_name(url), anchor[:MAX_LINK_PART]))
    return web


def _page_name(url: str) -> str:
    """One spelling for an address, whichever scheme and tracking parameters it is cited with."""
    address = canonical_url(url)
    return f"https://{address}" if address else url
