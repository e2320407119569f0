"""Keep the few rules that earn their conditions, and give each its points."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from medsel_core.arrays import Floats, Ints

POINTS_PER_LOG_ODDS = 5
_RIDGE = 2.0  # in patients' worth of information: a rule on few patients gets few points
_NEWTON_STEPS = 3


def cover(fires: list[Ints], signs: Floats, costs: Floats, well: Floats, ill: Floats, most: int) -> dict[int, int]:
    """The chosen rules' points, by the rule's position. `fires` holds each rule's blocks; `well` and `ill` weigh them.

    A greedy cover in which a patient counts for less the better the votes so far explain them. Each round adds the
    rule that most raises the logistic likelihood, less its cost, and then fits all the votes again.
    """
    starts = np.cumsum([0, *map(len, fires)])
    firing = csr_array((np.ones(starts[-1]), np.concatenate(fires), starts), shape=(len(fires), len(ill)))
    chosen: list[int] = []
    design, votes, patients = np.empty((0, len(ill))), np.empty(0), well + ill

    def pull_and_spread() -> tuple[Floats, Floats]:
        risk = expit(votes @ design)
        return ill - patients * risk, patients * risk * (1 - risk)

    while len(chosen) < most:
        pull, spread = pull_and_spread()
        gains = (signs * (firing @ pull)).clip(0) ** 2 / (2 * (firing @ spread + _RIDGE)) - costs
        gains[chosen] = -np.inf
        best = int(gains.round(9).argmax())
        if gains[best] <= 0:
            break
        chosen.append(best)
        design, votes = np.vstack([design, np.zeros(len(ill))]), np.append(votes, 0)
        design[-1, fires[best]] = signs[best]
        for _ in range(_NEWTON_STEPS):
            pull, spread = pull_and_spread()
            curvature = (design * spread) @ design.T + _RIDGE * np.eye(len(chosen))
            votes = votes + np.linalg.solve(curvature, design @ pull - _RIDGE * votes).clip(-2, 2)
    points = np.rint(votes * POINTS_PER_LOG_ODDS).astype(int).tolist()
    return {rule: earned for rule, earned in zip(chosen, points, strict=True) if earned > 0}
