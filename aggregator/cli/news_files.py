"""What `group`, `evaluate`, `fit` and `model` share: scoring a file of items without a database."""

from pathlib import Path
from typing import Annotated

import typer

from aggregator.cli.output import progress
from aggregator.evaluation.labelled import NewsFile
from aggregator.evaluation.replay import Reader, polls, replay
from aggregator.grouping.scoring.model import Model, load_model, shipped_model
from aggregator.grouping.text.profiles import lead
from aggregator.settings import Settings
from aggregator.stories.sentence_model import load_encoder, model_folder
from aggregator.textfiles import decode_text, read_file
from aggregator.values import Method

MethodOption = Annotated[Method | None, typer.Option(help="By default, the one in the settings.")]
WeightsOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A file that `fit` wrote.")]

_ENCODED_AT_ONCE = 512


def sentence_vectors(settings: Settings, news: NewsFile) -> dict[int, bytes]:
    encoder = load_encoder(model_folder(settings))
    texts = [lead(document) for document in news.documents]
    vectors: list[bytes] = []
    with progress(f"Embedding {news.name}") as report:
        while len(vectors) < len(texts):
            vectors += encoder.encode(texts[len(vectors) : len(vectors) + _ENCODED_AT_ONCE])
            report(len(vectors), len(texts))
    return dict(enumerate(vectors))


def chosen_model(settings: Settings, weights: Path | None) -> Model:
    path = weights or settings.grouping.weights
    return load_model(decode_text(read_file(Path(path).expanduser(), 1))) if path else shipped_model()


def replay_file(
    settings: Settings, news: NewsFile, method: Method | None, weights: Path | None, *readers: Reader
) -> None:
    method, model = method or settings.grouping.method, chosen_model(settings, weights)
    vectors = sentence_vectors(settings, news) if method is Method.EMBEDDINGS else None
    with progress(f"Grouping {news.name}") as report:
        replay(
            polls(news.documents),
            method,
            vectors=vectors,
            model=model,
            readers=readers,
            report=lambda done: report(done, len(news.ids)),
        )
