"""Adjust p-values for the number of tests."""

import numpy as np
from numpy.typing import ArrayLike

from medsel_core.arrays import Floats


def holm(p_values: ArrayLike) -> Floats:
    """statsmodels' version runs the garbage collector on every call, which stalls a server."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    return np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)[np.argsort(order)]
