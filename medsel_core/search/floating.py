"""Two steps forward, one back. Many searches walk in step, so a permutation test costs little more than one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.progress import raise_if_stopped

# Searches by items: who is in. With it, the step, +1 or -1. -> The merit after adding, or removing, each item.
# Higher is better. What it gives for an item that cannot take that step is never read.
Neighbours = Callable[[Bools, int], Floats]


@dataclass(frozen=True, eq=False)
class Walk:
    sizes: Ints  # after each step
    members: Bools  # steps by searches by items
    merits: Floats  # steps by searches

    def best_steps(self) -> Ints:
        """Sizes by searches: the step at which each search held its best subset of that size."""
        order, visits = np.argsort(self.sizes, kind="stable"), np.bincount(self.sizes)[1:, None]
        steps = order[visits.cumsum(axis=0) - visits + np.minimum(np.arange(visits.max()), visits - 1)]
        return np.take_along_axis(steps, self.merits[steps].argmax(axis=1), axis=1)


def two_forward_one_back(neighbours: Neighbours, searches: int, items: int, most: int) -> Walk:
    """Add the best item twice, then remove the one least missed, until a subset has held `most`."""
    moves = [1, 1, -1] * (min(most, items) - 1) if min(most, items) > 1 else [1]
    members, merits = np.empty((len(moves), searches, items), bool), np.empty((len(moves), searches))
    inside, first = np.zeros((searches, items), bool), np.arange(searches) * items
    handicap = 1 - 1e-12 * np.arange(items)  # rounding noise must not choose between twins
    with np.errstate(divide="ignore", invalid="ignore"):
        for step, move in enumerate(moves):
            raise_if_stopped()
            offered = neighbours(inside, move)
            ranked = offered * handicap
            np.putmask(ranked, inside if move > 0 else ~inside, -np.inf)
            chosen = first + ranked.argmax(axis=1)
            inside.put(chosen, move > 0)
            members[step], merits[step] = inside, offered.take(chosen)
    return Walk(np.cumsum(moves), members, merits)
