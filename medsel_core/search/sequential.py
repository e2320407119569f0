"""Grow a subset one item at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Floats, Ints

Objective = Callable[[Ints], Floats]  # subsets of one size, one to a row -> the merit of each; higher is better


@dataclass(frozen=True)
class Scored:
    subset: tuple[int, ...]
    merit: float


def forward(objective: Objective, items: int, most: int, forced: int = 0) -> list[Scored]:
    """Add the best item for as long as that improves the merit. The last step is the best.

    The first `forced` items are in every subset.
    """
    path: list[Scored] = []
    chosen = tuple(range(forced))
    if chosen:
        path.append(Scored(chosen, float(objective(np.array([chosen]))[0])))
    while len(chosen) < min(most, items):
        rest = np.delete(np.arange(items), list(chosen))
        merits = objective(np.column_stack([np.tile(np.array(chosen, dtype=int), (len(rest), 1)), rest]))
        best = int(merits.round(9).argmax())  # rounding noise must not choose between twins
        if path and merits[best] <= path[-1].merit:
            break
        chosen = (*chosen, int(rest[best]))
        path.append(Scored(chosen, float(merits[best])))
    return path
