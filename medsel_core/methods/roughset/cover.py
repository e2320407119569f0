"""Keep the few rules that earn their conditions, and give each its points."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from medsel_core.arrays import Bools, Floats, Ints

POINTS_PER_LOG_ODDS = 5
_RIDGE = 2.0  # in patients' worth of information: a rule on few patients gets few points
_NEWTON_STEPS = 3
_MOST_OVERLAP = 0.7  # Jaccard index; beyond it, a rule only restates one that is already chosen


def cover(
    fires: list[Ints],
    signs: Floats,
    costs: Floats,
    is_weak: Bools,
    well: Floats,
    ill: Floats,
    most: int,
    needed: Sequence[Bools] = (),
) -> dict[int, int]:
    """The chosen rules' points, by the rule's position. `fires` holds each rule's blocks; `well` and `ill` weigh them.

    A greedy cover in which a patient counts for less the better the votes so far explain them. Each round adds the
    rule that most raises the logistic likelihood, less its cost, and then fits all the votes again.
    The first rule of each class need not repay its cost, unless it is weak: noise offers those too.
    Each of `needed` marks rules of which one is taken first, whatever it costs.
    """
    starts = np.cumsum([0, *map(len, fires)])
    firing = csr_array((np.ones(starts[-1]), np.concatenate(fires), starts), shape=(len(fires), len(ill)))
    chosen: list[int] = []
    design, votes, patients = np.empty((0, len(ill))), np.empty(0), well + ill
    sizes, is_new = firing @ patients, np.ones(len(fires), dtype=bool)

    def pull_and_spread() -> tuple[Floats, Floats]:
        risk = expit(votes @ design)
        return ill - patients * risk, patients * risk * (1 - risk)

    kept = 0
    while len(chosen) < most:
        pull, spread = pull_and_spread()
        gains = (signs * (firing @ pull)).clip(0) ** 2 / (2 * (firing @ spread + _RIDGE))
        is_first = (signs[:, None] != signs[chosen]).all(axis=1)
        is_open = is_new & (gains > np.where(is_first & ~is_weak, 0, costs))
        unmet = [marks & is_new for marks in needed if not marks[chosen].any() and (marks & is_new).any()]
        if unmet:
            is_open = unmet[0]
            kept += 1
        if not is_open.any():
            break
        best = int(np.where(is_open, gains - costs, -np.inf).round(9).argmax())
        chosen.append(best)
        design, votes = np.vstack([design, np.zeros(len(ill))]), np.append(votes, 0)
        design[-1, fires[best]] = signs[best]
        shared = firing @ (patients * abs(design[-1]))
        is_new &= shared < _MOST_OVERLAP * (sizes + sizes[best] - shared)
        for _ in range(_NEWTON_STEPS):
            pull, spread = pull_and_spread()
            curvature = (design * spread) @ design.T + _RIDGE * np.eye(len(chosen))
            votes = votes + np.linalg.solve(curvature, design @ pull - _RIDGE * votes).clip(-2, 2)
    points = np.rint(votes * POINTS_PER_LOG_ODDS).astype(int).tolist()
    points[:kept] = [max(earned, 1) for earned in points[:kept]]
    return {rule: earned for rule, earned in zip(chosen, points, strict=True) if earned > 0}
