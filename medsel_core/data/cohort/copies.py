"""Tell rows that were copied from rows that are merely alike."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Ints
from medsel_core.outcomes.timed import Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.wording import listing, plural

_TOO_RARE_FOR_CHANCE = 0.01
_MOST_GRADES = 7


def with_copies_joined(X: pd.DataFrame, outcomes: YesNo, ids: pd.DataFrame) -> tuple[YesNo, list[str]]:
    """For a table with no patient column; with a note, if there are copies. Rows whose `ids` differ are no copies."""
    copies = copied_rows(X, _as_recorded(outcomes))
    if copies is None:
        return outcomes, []
    for _, column in ids.items():
        copies = _split_by(copies, pd.factorize(column.array, use_na_sentinel=False)[0])
    if copies.max() + 1 == len(X):
        note = (
            f"Far more rows than chance gives are identical but for {listing(ids)}. They count as different patients; "
            "if they are copies, remove them, or the figures are too good."
        )
        return outcomes, [note]
    joined = outcomes.regrouped(copies)
    note = (
        f"{plural(len(X) - joined.patients, 'row')} repeat another row exactly, far more than chance gives; "
        "identical rows count as one patient."
    )
    return joined, [note]


def _as_recorded(outcomes: YesNo) -> Bools | Ints:
    """A copy repeats the follow-up too."""
    if isinstance(outcomes, Timed):
        return _split_by(outcomes.event, pd.factorize(outcomes.time)[0])
    return outcomes.ill if outcomes.classes == 2 else outcomes.truth


def copied_rows(X: pd.DataFrame, ill: Bools | Ints) -> Ints | None:
    """Number identical rows alike if there are far more of them than with each column shuffled on its own."""
    if _numbered(X, ill).max() + 1 == len(X):
        return None
    telling = ~_says_too_little(X)
    if not telling.any():
        return None
    real = _numbered(X[telling], ill[telling])
    shuffled = _numbered(X[telling], ill[telling], np.random.default_rng(0))
    sizes = np.bincount(real)
    is_pasted = len(sizes) >= 10 and np.gcd.reduce(sizes) > 1  # the whole table, several times
    repeats, by_chance = (len(real) - rows.max() - 1 for rows in (real, shuffled))
    # Where chance alone repeats many rows, mere correlation between columns repeats many more.
    if not (is_pasted or (repeats > 4 * by_chance + 5 and by_chance < len(real) / 10)):
        return None
    if not is_pasted and _is_a_crowded_checklist(X[telling]):
        return None
    numbers = len(X) + np.arange(len(X))
    numbers[telling] = real
    return pd.factorize(numbers)[0]


def _is_a_crowded_checklist(X: pd.DataFrame) -> bool:
    """Findings that go together make many rows that differ in just one of them, and so some that differ in none."""
    if (X.nunique() > _MOST_GRADES).any():
        return False
    codes = np.unique(np.column_stack([pd.factorize(column.array)[0] for _, column in X.items()]), axis=0)
    hashes = codes * np.random.default_rng(0).integers(2**48, size=len(X.columns))
    but_for_one = hashes.sum(axis=1, keepdims=True) - hashes
    has_a_near_twin = pd.DataFrame(but_for_one).apply(pd.Series.duplicated, keep=False).any(axis=1)
    return bool(has_a_near_twin.mean() > 0.5)


def _numbered(X: pd.DataFrame, ill: Bools, shuffle: np.random.Generator | None = None) -> Ints:
    """Identical rows get one number."""
    numbers = pd.factorize(ill)[0]
    for _, column in X.items():
        codes = pd.factorize(column.array, use_na_sentinel=False)[0]
        numbers = _split_by(numbers, codes if shuffle is None else shuffle.permutation(codes))
        if numbers.max() + 1 == len(X):
            break
    return numbers


def _split_by(numbers: Ints, codes: Ints) -> Ints:
    return pd.factorize(numbers * len(codes) + codes)[0]


def _says_too_little(X: pd.DataFrame) -> Bools:
    """Rows with gaps whose few known values another patient could well share. To agree in gaps is no evidence."""
    log_chance = np.zeros(len(X))
    for _, column in X.items():
        codes = pd.factorize(column.array)[0]
        known = codes >= 0
        log_chance[known] += np.log(np.bincount(codes[known])[codes[known]] / known.sum())
    return X.isna().any(axis=1).to_numpy() & (log_chance > np.log(_TOO_RARE_FOR_CHANCE / len(X)))
