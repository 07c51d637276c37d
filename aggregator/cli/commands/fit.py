from pathlib import Path
from typing import Annotated

import typer

from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.news_files import sentence_vectors
from aggregator.cli.output import progress, say
from aggregator.errors import InputError
from aggregator.evaluation.examples import examples
from aggregator.evaluation.fitting import fit_model
from aggregator.evaluation.labelled import read_news_file
from aggregator.grouping.scoring.model import dump_model, shipped_model

app = new_app()

_LEAST_PAIRS_AFRESH = 100


@app.command()
def fit(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="Labelled items, such as exported corrections.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the weights.")
    ],
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Start from nothing, not the shipped weights.")
    ] = False,
    embeddings: Annotated[bool, typer.Option("--embeddings", help="Fit that method's weights too.")] = False,
) -> None:
    """Fit the grouping's weights to labelled files."""
    if any(output.resolve() == file.resolve() for file in files):
        raise InputError(f"{output} is one of the labelled files. Write the weights somewhere else.")
    labelled = [read_news_file(file, labelled=True) for file in files]
    plain, embedded = [], []
    for news in labelled if embeddings else ():
        vectors = sentence_vectors(invocation(context).settings, news)
        embedded.append(examples(news.documents, news.stories, vectors))
    with progress("Comparing") as report:
        for news in labelled:
            plain.append(examples(news.documents, news.stories))
            report(len(plain), len(labelled))
    together = sum(int(file.same_story.sum()) for file in plain)
    apart = sum(len(file.same_story) for file in plain) - together
    if not together + apart:
        raise InputError("There is nothing to learn from: no two items within 72 hours resemble each other.")
    if afresh and min(together, apart) < _LEAST_PAIRS_AFRESH:
        raise InputError(
            f"--afresh needs {_LEAST_PAIRS_AFRESH} similar pairs of one story and as many of two stories, "
            f"not {together} and {apart}. Without it, the shipped weights are adjusted."
        )
    try:
        output.write_text(
            dump_model(fit_model(plain, embedded, shipped_model(), afresh=afresh)), encoding="utf-8"
        )
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error
    say(f"Wrote {output}. Try it with `evaluate --weights`; to use it, set `weights` under [grouping].")
