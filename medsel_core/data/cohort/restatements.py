"""Columns that say again what another column says: the outcome regrouped, or a measurement in a second unit."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats

_FEWEST_ROWS, _FEWEST_APART = 20, 5
_FEW_LEVELS = 12
_SLIPS = 0.02
_MOST_COLUMNS, _ROWS_SCREENED = 1000, 500


def follows_from(column: pd.Series, outcome: pd.Series) -> bool:
    """Whether the outcome column determines it, as a grade determines "severe", or HbA1c its own bands."""
    if len(column) > _ROWS_SCREENED and _is_ruled_out(column.iloc[:_ROWS_SCREENED], outcome.iloc[:_ROWS_SCREENED]):
        return False
    known = (column.notna() & outcome.notna()).to_numpy()
    level, levels = pd.factorize(column[known], sort=True)
    source, sources = pd.factorize(outcome[known], sort=True)
    if len(level) < _FEWEST_ROWS:
        return False
    apart = len(level) - np.bincount(level).max()  # rows that the commonest value does not explain
    if apart < _FEWEST_APART:
        return False
    if len(sources) > _FEW_LEVELS:
        return _moves_in_step(level, source, len(levels))
    if len(levels) > len(sources):
        return False
    counts = np.zeros((len(sources), len(levels)))
    np.add.at(counts, (source, level), 1)
    return bool(len(level) - counts.max(axis=1).sum() <= _SLIPS * apart)


def _is_ruled_out(column: pd.Series, outcome: pd.Series) -> bool:
    """A few rows show this for most measurements, which saves sorting them all."""
    return min(column.nunique(), outcome[column.notna()].nunique()) > _FEWEST_ROWS and not follows_from(column, outcome)


def _moves_in_step(level: np.ndarray, source: np.ndarray, levels: int) -> bool:
    """Along the outcome, no value comes back once it is left. Rounding may put two values at one outcome."""
    for direction in (1, -1):
        along = level[np.lexsort((direction * level, source))]
        steps = np.diff(along)
        if (direction * steps >= 0).all() or (levels <= _FEW_LEVELS and np.count_nonzero(steps) == levels - 1):
            return True
    return False


def second_units(X: pd.DataFrame) -> dict[str, str]:
    """Each number column that is an earlier one on another scale, but for rounding, with that column's name."""
    numbers = X.select_dtypes("number")
    if not 2 <= numbers.shape[1] <= _MOST_COLUMNS or len(numbers) < _FEWEST_ROWS:
        return {}
    screened = numbers.iloc[:: 1 + len(numbers) // _ROWS_SCREENED]
    with np.errstate(all="ignore"):
        scores = np.nan_to_num(((screened - screened.mean()) / screened.std()).to_numpy(), posinf=0, neginf=0)
        likeness = np.nan_to_num(np.abs(np.tril(np.corrcoef(scores, rowvar=False), -1)))
    found: dict[str, str] = {}
    for later in np.flatnonzero(likeness.max(axis=1) > 0.9):
        name, earlier = numbers.columns[later], numbers.columns[likeness[later].argmax()]
        if _is_rescaled(numbers[name].to_numpy(), numbers[earlier].to_numpy()):
            found[name] = found.get(earlier, earlier)
    return found


def _is_rescaled(later: Floats, earlier: Floats) -> bool:
    known = ~np.isnan(later)
    y, x = later[known], earlier[known]
    steps_y, steps_x = np.diff(np.unique(y)), np.diff(np.unique(x))
    if np.isnan(x).any() or min(len(steps_y), len(steps_x)) < _FEW_LEVELS:
        return False
    slope = np.cov(x, y)[0, 1] / x.var(ddof=1)
    off = y - y.mean() - slope * (x - x.mean())
    rounding = steps_y.min() + abs(slope) * steps_x.min() + 1e-9 * np.ptp(y)
    return bool(np.ptp(off) <= 1.2 * rounding and off.std() < 0.05 * y.std())
