"""Tell rows that were copied from rows that are merely alike."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Ints


def copied_rows(X: pd.DataFrame, ill: Bools) -> Ints | None:
    """Number identical rows alike if there are far more of them than with each column shuffled on its own."""
    rng = np.random.default_rng(0)
    real = shuffled = ill.astype(np.int64)
    for _, column in X.items():
        codes = pd.factorize(column.array, use_na_sentinel=False)[0]
        real = pd.factorize(real * len(codes) + codes)[0]
        shuffled = pd.factorize(shuffled * len(codes) + rng.permutation(codes))[0]
        if real.max() + 1 == len(real):
            return None
    repeats, by_chance = (len(ill) - rows.max() - 1 for rows in (real, shuffled))
    # Where chance alone repeats many rows, mere correlation between columns repeats many more.
    return real if repeats > 4 * by_chance + 5 and by_chance < len(ill) / 10 else None
