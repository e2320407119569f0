"""A model file of version 1 knows its own table by a sum of the hashes of its rows."""

import math

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints

_TOO_RARE_FOR_CHANCE = 0.01


def rows_by_digest(values: Floats, digests: tuple[str, str]) -> range:
    """`digests` are those of all the rows, and of the rows that were analysed."""
    hashes = _row_hashes(values)
    stretches = map(_rows_with_digest, (hashes, pd.util.hash_array(hashes)), digests, strict=True)
    return next(filter(None, stretches), range(0))


def _rows_with_digest(hashes: Ints, digest: str) -> range:
    """The stretch of rows that gives this digest, as in a register that has since grown; empty if none does."""
    totals = np.append(np.uint64(0), hashes.cumsum())
    wanted = totals + np.uint64(int(digest, 16))
    if wanted[0] == totals[-1]:
        return range(len(hashes))
    for start in np.flatnonzero(np.isin(wanted, totals))[:1]:
        end = int((totals == wanted[start]).argmax())
        places = 2 if start == 0 or end == len(hashes) else len(hashes) - (end - start)
        if places * _chance_of_the_same_counts(hashes[start:end]) < _TOO_RARE_FOR_CHANCE:
            return range(start, end)
    return range(0)


def _chance_of_the_same_counts(hashes: Ints) -> float:
    """At most. With a few kinds of row, such as one yes/no finding, new patients can give the same digest."""
    n, counts = len(hashes), np.unique(hashes, return_counts=True)[1].tolist()
    return math.exp(math.lgamma(n + 1) + sum(count * math.log(count / n) - math.lgamma(count + 1) for count in counts))


def _row_hashes(values: Floats) -> Ints:
    if not values.size:
        return np.zeros(len(values), np.uint64)
    return pd.util.hash_pandas_object(pd.DataFrame(values).fillna(np.inf), index=False).to_numpy()
