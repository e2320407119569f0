"""Try every subset."""

from itertools import combinations

import numpy as np

from medsel_core.progress import raise_if_stopped, report
from medsel_core.search.sequential import Objective, Scored


def best_of_each_size(objective: Objective, items: int, most: int, keep: int = 1, forced: int = 0) -> list[Scored]:
    """The `keep` best subsets of every size up to `most`: small sizes first, and the best of a size first.

    The first `forced` items are in every subset.
    """
    found = []
    for size in range(max(forced, 1), min(most, items) + 1):
        raise_if_stopped()
        subsets = np.array([(*range(forced), *rest) for rest in combinations(range(forced, items), size - forced)])
        merits = objective(subsets)
        best = np.argsort(-merits.round(12), kind="stable")[:keep]
        found += [Scored(tuple(subsets[i].tolist()), float(merits[i])) for i in best]
        report(size / min(most, items))
    return found
