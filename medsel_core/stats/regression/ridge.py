"""A small penalised logistic fit. It runs at every step of a search, where a library's own checks would dominate."""

import numpy as np
from scipy.special import expit

from medsel_core.arrays import Floats


def ridge_logistic(design: Floats, targets: Floats, weights: Floats, penalties: Floats, start: Floats) -> Floats:
    """Slopes for a `design` of columns by rows, by Newton's method."""
    slopes = start
    for _ in range(50):
        risk = expit(slopes @ design)
        rooted = design * np.sqrt(weights * risk * (1 - risk))  # a product with its own transpose is half the work
        curvature = rooted @ rooted.T + np.diag(penalties)
        step = np.linalg.solve(curvature, design @ (weights * (targets - risk)) - penalties * slopes)
        largest_move = np.abs(step @ design).max()
        slopes = slopes + step / max(1, largest_move / 4)  # damped, so that it cannot overshoot
        if largest_move < 0.01:  # the error that is left is about its square
            break
    return slopes
