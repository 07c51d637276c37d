"""Signals to log-odds: a weighted sum, plus one hidden layer for how the signals qualify each other."""

from dataclasses import dataclass

import numpy as np

from aggregator.grouping.scoring.bags import Floats, Signals


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    """A table has a row for each case and a column for each of `names`."""

    names: tuple[str, ...]
    start: float
    weights: Floats  # by signal
    unit_weights: Floats  # by signal, then hidden unit. With no units this is logistic regression.
    unit_starts: Floats
    unit_outputs: Floats

    def table(self, signals: Signals) -> Floats:
        return np.array([signals[name] for name in self.names], np.float32).T

    def log_odds(self, table: Floats) -> Floats:
        hidden = np.maximum(table @ self.unit_weights + self.unit_starts, 0)
        odds: Floats = self.start + table @ self.weights + hidden @ self.unit_outputs
        return odds

    def at_rest(self) -> float:
        """The log-odds when every signal is 0."""
        return float(self.log_odds(np.zeros((1, len(self.names))))[0])

    def contributions(self, table: Floats) -> Floats:
        """Each signal's part in the way from `at_rest` to the log-odds. The parts add up exactly.

        What a hidden unit adds is shared among its signals in proportion to how far each moved it.
        """
        moved = table @ self.unit_weights
        added = np.maximum(moved + self.unit_starts, 0) - np.maximum(self.unit_starts, 0)
        slopes = np.divide(added, moved, out=np.zeros_like(moved), where=moved != 0)
        parts: Floats = table * (self.weights + (slopes * self.unit_outputs) @ self.unit_weights.T)
        return parts
