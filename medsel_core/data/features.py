"""Columns as the models know them, and their values as one matrix of floats."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from medsel_core.arrays import Bools, Floats
from medsel_core.errors import InputError
from medsel_core.wording import as_text, exact, listing


@dataclass(frozen=True)
class Feature:
    """A number with the range seen in training, or a category with the levels seen in training."""

    name: str
    levels: tuple[str, ...] | None = None
    low: float = 0.0
    high: float = 0.0
    has_two_codes: bool = False  # a number that was only ever `low` or `high`, such as 0 and 1
    ordered: bool = False  # three or more levels that rise along a scale

    @property
    def has_order(self) -> bool:
        """Whether a method may treat its encoded values as higher and lower."""
        return self.levels is None or self.ordered

    @property
    def answers(self) -> tuple[str, ...] | None:
        """All that a patient may have; None for a measurement."""
        return (as_text(self.low), as_text(self.high)) if self.has_two_codes else self.levels

    @property
    def span(self) -> str:
        return f"{exact(self.low)} to {exact(self.high)}"

    def excludes(self, values: Floats) -> Bools:
        """The numbers outside the training range."""
        return (self.levels is None) & ((values < self.low) | (values > self.high))


def features_of(X: pd.DataFrame) -> tuple[Feature, ...]:
    """Names and levels. `Sample` adds the ranges."""
    return tuple(
        Feature(name, _levels_if_category(X, name, dtype), ordered=_is_a_scale(dtype))
        for name, dtype in X.dtypes.items()
    )


def _is_a_scale(dtype: object) -> bool:
    return isinstance(dtype, pd.CategoricalDtype) and bool(dtype.ordered) and len(dtype.categories) > 2


def stretch(levels: Sequence[str], first: int, last: int) -> str:
    """Neighbouring levels of an ordered scale, in words."""
    if first == last:
        return levels[first]
    if last == len(levels) - 1:
        return f"{levels[first]} or more"
    return f"{levels[last]} or less" if first == 0 else f"{levels[first]} to {levels[last]}"


def _levels_if_category(X: pd.DataFrame, name: str, dtype: object) -> tuple[str, ...] | None:
    """Text that is many different numbers and a stray word or two is a number with gaps."""
    if pd.api.types.is_numeric_dtype(dtype):
        return None
    levels = tuple(dict.fromkeys(_levels(X[name])[1]))
    if len(levels) > 10 and not isinstance(dtype, pd.CategoricalDtype) and np.isfinite(_numbers(levels)).mean() >= 0.9:
        return None
    return levels


def _numbers(texts: Sequence[str]) -> Floats:
    return pd.to_numeric(np.array(texts, dtype=object), errors="coerce")


def encode(X: pd.DataFrame, features: Sequence[Feature]) -> Floats:
    """Rows by features. A category holds its level's position; a gap, an infinity or an unknown level is NaN."""
    dtypes = X.dtypes.to_dict()
    absent = [feature.name for feature in features if feature.name not in dtypes]
    if absent:
        raise InputError(f"The model needs {listing(absent)}; add each as a column with exactly that name.")
    values = np.empty((len(X), len(features)), order="F")
    plain = [j for j, f in enumerate(features) if f.levels is None and pd.api.types.is_numeric_dtype(dtypes[f.name])]
    values[:, plain] = X[[features[j].name for j in plain]].to_numpy(float, na_value=np.nan)
    for j in set(range(len(features))) - set(plain):
        values[:, j] = _encode_text(X[features[j].name], features[j])
    values[np.isinf(values)] = np.nan
    return values


def by_level(table: ArrayLike, codes: Floats) -> Floats:
    """Look up an encoded category. The last axis of `table` has an entry for each level, and then one for a gap."""
    return np.take(table, np.nan_to_num(codes, nan=-1).astype(int), axis=-1)


def _encode_text(column: pd.Series, feature: Feature) -> Floats:
    codes, texts = _levels(column)
    if feature.levels is None:
        known = _numbers(texts)
    else:
        position = {level: i for i, level in enumerate(feature.levels)}
        known = np.array([position.get(text, np.nan) for text in texts])
    return np.append(known, np.nan)[codes]


def _levels(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    categorical = pd.Categorical(column)
    return categorical.codes, [as_text(level) for level in categorical.categories]
