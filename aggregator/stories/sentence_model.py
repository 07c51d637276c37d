"""Finding and loading the sentence model, whose libraries are an extra."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from aggregator.errors import InputError
from aggregator.lazy import lazy
from aggregator.settings import Settings

# ONNX Runtime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from aggregator.stories.encoder import Encoder
else:
    Encoder = lazy("aggregator.stories.encoder:Encoder")

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("config.json", "sentencepiece.bpe.model", "model.safetensors")
MISSING_EXTRA = 'The embeddings method needs an extra: pip install ".[embeddings]"'


def model_folder(settings: Settings) -> Path:
    chosen = settings.grouping.model_folder
    return Path(chosen).expanduser() if chosen else settings.data_dir / "sentence-model"


def load_encoder(folder: Path) -> "Encoder":
    missing = [name for name in FILES if not (folder / name).is_file()]
    if missing:
        raise InputError(
            f"No sentence model in {folder}: {missing[0]} is missing. Run `aggregator model download`."
        )
    try:
        encoder = Encoder(folder)
        encoder.encode(["A trial, so that a model of another design fails here."])
    except ImportError as error:
        raise InputError(MISSING_EXTRA) from error
    except Exception as error:  # its readers share no class of error
        raise InputError(f"The sentence model in {folder} cannot be used: {error}") from error
    return encoder
