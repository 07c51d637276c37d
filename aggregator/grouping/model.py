"""The fitted weights that turn a pair's signals into the odds of one story."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from aggregator.grouping.bags import Floats

SHIPPED_FILE = Path(__file__).parent / "data" / "weights.json"


@dataclass(frozen=True)
class Model:
    start: float
    weights: dict[str, float]

    def contributions(self, signals: dict[str, Floats]) -> dict[str, Floats]:
        return {name: weight * np.asarray(signals[name]) for name, weight in self.weights.items()}


def load_model(text: str) -> Model:
    return Model(**json.loads(text))


@cache
def shipped_model() -> Model:
    return load_model(SHIPPED_FILE.read_text(encoding="utf-8"))
