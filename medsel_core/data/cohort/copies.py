"""Tell rows that were copied from rows that are merely alike."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Ints
from medsel_core.data.features import Feature, encode, features_of
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.wording import plural

_TOO_RARE_FOR_CHANCE = 0.01


def with_copies_joined(X: pd.DataFrame, outcomes: YesNo) -> tuple[YesNo, list[str]]:
    """For a table with no patient column; with a note, if there are copies."""
    if (copies := copied_rows(X, outcomes.ill)) is None:
        return outcomes, []
    joined = YesNo.of(outcomes.ill, copies)
    note = (
        f"{plural(len(X) - joined.patients, 'row')} repeat another row exactly, far more than chance gives; "
        "identical rows count as one patient."
    )
    return joined, [note]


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
    sizes = np.bincount(real)
    if len(sizes) >= 10 and np.gcd.reduce(sizes) > 1:  # the whole table was pasted several times
        return real
    repeats, by_chance = (len(ill) - rows.max() - 1 for rows in (real, shuffled))
    # Where chance alone repeats many rows, mere correlation between columns repeats many more.
    return real if repeats > 4 * by_chance + 5 and by_chance < len(ill) / 10 else None


def rows_in_common(old: pd.DataFrame, new: pd.DataFrame) -> int:
    """Rows of `new` that equal one of `old` in the columns they share; 0 where chance could explain them."""
    features = features_of(old[[name for name in old if name in new]])
    if not features:
        return 0
    known, offered = (row_hashes(frame, features) for frame in (old, new))
    common, distinct = int(np.isin(offered, known).sum()), len(np.unique(known))
    # Rows that repeat within one table show how often two different patients look alike.
    return common if common > 2 + 4 * len(offered) * (1 - distinct / len(known)) else 0


def rows_digest(hashes: Ints) -> str:
    """One number for all the rows, the same in any order. No single row can be told from it."""
    return f"{hashes.sum():016x}"


def rows_with_digest(hashes: Ints, digest: str) -> range:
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


def row_hashes(frame: pd.DataFrame, features: Sequence[Feature]) -> Ints:
    if not features:
        return np.zeros(len(frame), np.uint64)
    return pd.util.hash_pandas_object(pd.DataFrame(encode(frame, features)).fillna(np.inf), index=False).to_numpy()
