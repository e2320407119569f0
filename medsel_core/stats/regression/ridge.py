"""Penalised fits. The logistic one runs at every step of a search, where a library's own checks would dominate."""

from collections.abc import Callable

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


def row_span(x: Floats) -> Floats | None:
    """A ridge fit lies in the span of the rows, so a wide table can be solved in this basis. None for a long table."""
    return np.linalg.qr(x.T)[0] if x.shape[1] > len(x) else None


def best_penalty(penalties: Floats, loss_at: Callable[[float], float]) -> float:
    """Loosen the penalty step by step, so that each fit can start from the last, until the loss has clearly turned."""
    losses = []
    for penalty in penalties:
        losses.append(loss_at(penalty))
        if len(losses) - np.argmin(losses) > 2:
            break
    return float(penalties[np.argmin(losses)])
