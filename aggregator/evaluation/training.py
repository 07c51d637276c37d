"""Fitting a network to weighted examples with L-BFGS-B, whose bounds keep each signal's direction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from aggregator.grouping.scoring.bags import Bools, Floats
from aggregator.grouping.scoring.network import Network

UNITS = 16
_DECAY = 1e-3
_STEPS = 150
_PULL_TO_BASE = 8.0


@dataclass(frozen=True, slots=True)
class Lessons:
    """`table` has a column for each of `names`."""

    names: tuple[str, ...]
    table: Floats
    answers: Bools | Floats
    importance: Floats
    limits: Sequence[tuple[float, float]]  # of each signal's weight: (0, inf) may only raise the odds


def _loss(odds: Floats, answers: Floats, importance: Floats) -> tuple[float, Floats]:
    """The log loss, and its slope at each example."""
    losses = np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds))) - answers * odds
    return float(np.sum(importance * losses, dtype=float)), importance * (expit(odds) - answers)


def train(lessons: Lessons, units: int = UNITS) -> Network:
    """Half the units add to the odds and half subtract, so limits on their weights fix a signal's sign."""
    mean, spread = lessons.table.mean(axis=0, dtype=float), lessons.table.std(axis=0, dtype=float) + 0.05
    table = np.column_stack([(lessons.table - mean) / spread, np.ones(len(lessons.table))]).astype(np.float32)
    answers = lessons.answers.astype(np.float32)
    importance = (lessons.importance / lessons.importance.sum()).astype(np.float32)
    # A column for the weighted sum, then one for each unit. The last row holds their starts.
    outputs = np.resize(np.array([0.5, -0.5], np.float32), units)
    low, high = np.array([*lessons.limits, (-np.inf, np.inf)]).T[:, :, None]
    may_lower, may_raise = np.where(low < 0, -np.inf, 0), np.where(high > 0, np.inf, 0)
    scale = np.append(spread, 1)[:, None]
    lowest = np.hstack([low * scale, np.where(outputs > 0, may_lower, -may_raise)])
    highest = np.hstack([high * scale, np.where(outputs > 0, may_raise, -may_lower)])
    decay = np.append(np.full(len(mean), _DECAY), 0)[:, None]

    def objective(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(lowest.shape)
        sums = table @ weights.astype(np.float32)
        loss, slopes = _loss(sums[:, 0] + np.maximum(sums[:, 1:], 0) @ outputs, answers, importance)
        passed = (sums > 0) * np.append(np.float32(0), outputs)
        passed[:, 0] = 1
        gradient = table.T @ (passed * slopes[:, None]) + decay * weights
        return loss + float(np.sum(decay * weights**2)) / 2, gradient.ravel()

    first = np.clip(np.random.default_rng(0).normal(0, 0.1, lowest.shape), lowest, highest)
    bounds, options = Bounds(lowest.ravel(), highest.ravel()), {"maxiter": _STEPS}
    found = minimize(objective, first.ravel(), jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    weights = found.reshape(lowest.shape) / scale
    starts = weights[-1] - mean @ weights[:-1]
    return Network(lessons.names, starts[0], weights[:-1, 0], weights[:-1, 1:], starts[1:], outputs)


def adjust(base: Network, lessons: Lessons) -> Network:
    """The weighted sum moves from `base` only as far as the examples warrant. The hidden units stay."""
    table = np.column_stack([lessons.table, np.ones(len(lessons.table))])
    odds, answers = base.log_odds(lessons.table), lessons.answers.astype(float)

    def objective(moves: Floats) -> tuple[float, Floats]:
        loss, slopes = _loss(odds + table @ moves, answers, lessons.importance)
        return loss + _PULL_TO_BASE * float(moves @ moves), table.T @ slopes + 2 * _PULL_TO_BASE * moves

    bounds = [*(np.array(lessons.limits) - base.weights[:, None]), (None, None)]
    moves = minimize(objective, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return replace(base, start=base.start + moves[-1], weights=base.weights + moves[:-1])
