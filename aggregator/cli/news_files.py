"""What `group`, `evaluate` and `fit` share: scoring a file of items without a database."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aggregator.cli.invocation import Invocation
from aggregator.cli.output import progress
from aggregator.values import Method, Pair

if TYPE_CHECKING:
    from aggregator.labelled import NewsFile

MethodOption = Annotated[Method | None, typer.Option(help="By default, the one in the settings.")]
WeightsOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A file that `fit` wrote.")]

_ENCODED_AT_ONCE = 256


def sentence_vectors(call: Invocation, news: "NewsFile") -> dict[int, bytes]:
    from aggregator.embedding import load_encoder, model_folder
    from aggregator.grouping.profiles import lead

    encoder = load_encoder(model_folder(call.settings.data_dir))
    texts = [lead(document) for document in news.documents]
    vectors: list[bytes] = []
    with progress("Embedding") as report:
        while len(vectors) < len(texts):
            vectors += encoder.encode(texts[len(vectors) : len(vectors) + _ENCODED_AT_ONCE])
            report(len(vectors), len(texts))
    return dict(enumerate(vectors))


def scored_pairs(
    call: Invocation, news: "NewsFile", method: Method | None, weights: Path | None
) -> list[Pair]:
    from aggregator.grouping.replay import polls, replay

    method = method or call.settings.grouping.method
    vectors = sentence_vectors(call, news) if method is Method.EMBEDDINGS else None
    with progress("Scoring") as report:
        return replay(
            polls(news.documents), method, vectors=vectors, report=lambda done: report(done, len(news.ids))
        )
