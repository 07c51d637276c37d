"""The fitted networks that turn a pair's signals into the log-odds of one story, and their file.

Each part of the file has `start`, a weight for each signal that it uses, and perhaps `units`: for each
hidden unit its output weight, its start, then its weights in the alphabetical order of the signals.
"""

import json
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from aggregator.errors import InputError
from aggregator.grouping.evidence import Clue
from aggregator.grouping.scoring.network import Network
from aggregator.grouping.scoring.signals import KINDS

SHIPPED_FILE = Path(__file__).parents[1] / "data" / "weights.json"

_FAULT = "The weights are not a file that this version of `aggregator fit` wrote"
_LARGEST_WEIGHT = 1000
# Files of version 0.1 name these signals otherwise, and leave the links' weights unsaid.
_FORMER_NAMES = {
    "standing": "relative_likeness",
    "company": "common_neighbours",
    "crowd": "crowded_subject",
    "thin_window": "few_items",
    "breadth": "further_words",
    "detail": "distinctive_words",
    "names": "shared_names",
    "urls": "shared_url_words",
    "days": "days_apart",
    "jargon": "feed_jargon",
    "standing_in_meaning": "relative_likeness_in_meaning",
    "company_in_meaning": "common_neighbours_in_meaning",
    "crowd_in_meaning": "crowded_subject_in_meaning",
}
_FORMER_LINK_WEIGHTS = {"shared_links": 0.8, "similar_links": 2.0}


@dataclass(frozen=True, slots=True)
class Model:
    tuned: Network
    embeddings: Network
    across_languages: Network  # for the embeddings method, where the words cannot be compared


def dump_model(model: Model) -> str:
    parts = (f'"{part.name}": {_dump_network(getattr(model, part.name))}' for part in fields(model))
    return "{" + ",\n".join(parts) + "}\n"


def _dump_network(network: Network) -> str:
    order = np.argsort(network.names)
    weights = {"start": network.start} | {network.names[at]: network.weights[at] for at in order}
    units = np.vstack([network.unit_outputs, network.unit_starts, network.unit_weights[order]]).T
    lines = [f'  "{name}": {round(float(weight), 4) + 0},' for name, weight in weights.items()]
    rows = ",".join(f"\n    {json.dumps(unit)}" for unit in (units.astype(float).round(4) + 0).tolist())
    return "\n".join(["{", *lines, f'  "units": [{rows}]', "}"])


def load_model(text: str) -> Model:
    """The model in a file that `aggregator fit` wrote."""
    try:
        return Model(**{part: _load_network(part, given) for part, given in json.loads(text).items()})
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{_FAULT}.") from error


def _load_network(part: str, given: dict[str, Any]) -> Network:
    if "units" not in given:
        given = _FORMER_LINK_WEIGHTS | {_FORMER_NAMES.get(name, name): given[name] for name in given}
    names = tuple(sorted(given.keys() - {"start", "units"}))
    for name in names:
        if name not in KINDS or (part == "tuned" and KINDS[name].clue is Clue.MEANING):
            raise InputError(f'{_FAULT}: see "{name}" under "{part}".')
    weights = np.array([given["start"], *(given[name] for name in names)], float)
    rows = given.get("units", [])
    units = np.array(rows, float).reshape(len(rows), len(names) + 2).T
    if not names or weights.ndim != 1:
        raise InputError(f"{_FAULT}.")
    if not (np.abs(np.append(weights, units)) < _LARGEST_WEIGHT).all():
        raise InputError(f'{_FAULT}: a weight under "{part}" is out of range.')
    return Network(names, weights[0], weights[1:], units[2:], units[1], units[0])


@cache
def shipped_model() -> Model:
    return load_model(SHIPPED_FILE.read_text(encoding="utf-8"))
