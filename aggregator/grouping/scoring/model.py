"""The fitted weights that turn a pair's signals into the log-odds of one story."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from math import isfinite
from pathlib import Path

from aggregator.errors import InputError

SHIPPED_FILE = Path(__file__).parents[1] / "data" / "weights.json"
START = "start"

Weights = dict[str, float]  # by signal, and under START the log-odds before any


@dataclass(frozen=True, slots=True)
class Model:
    tuned: Weights
    embeddings: Weights
    across_languages: Weights  # for the embeddings method, where the words cannot be compared


def dump_model(model: Model) -> str:
    return json.dumps(asdict(model), indent=2) + "\n"


def load_model(text: str) -> Model:
    """The model in a file that `aggregator fit` wrote."""
    fault = "The weights are not a file that this version of `aggregator fit` wrote"
    try:
        model = Model(**json.loads(text))
        for part, shipped in asdict(shipped_model()).items():
            weights = getattr(model, part)
            if unlike := sorted(weights.keys() ^ shipped.keys()):
                raise InputError(f'{fault}: see "{unlike[0]}" under "{part}".')
            if not all(isfinite(weight) and abs(weight) < 1000 for weight in weights.values()):
                raise InputError(f'{fault}: a weight under "{part}" is out of range.')
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{fault}.") from error
    return model


@cache
def shipped_model() -> Model:
    return Model(**json.loads(SHIPPED_FILE.read_text(encoding="utf-8")))
