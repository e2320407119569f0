"""Why a scored row is undecided, and what was unusual about it."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints
from medsel_core.data.features import Feature
from medsel_core.methods.predictor import Predictor
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.wording import exact, listing

_FINE, _MISSING, _UNKNOWN, _OUTSIDE = range(4)


def row_notes(predictor: Predictor, frame: pd.DataFrame, values: Floats, verdict: Ints) -> pd.Categorical:
    """Rows with the same troubles share one sentence, which keeps a million rows quick."""
    troubles = [_trouble(feature, frame[feature.name], values[:, j]) for j, feature in enumerate(predictor.features)]
    pattern = (verdict == UNDECIDED).astype(np.int64)
    for trouble in troubles:
        pattern = pd.factorize(pattern * 4 + trouble)[0] if trouble.any() else pattern
    _, first_rows, pattern = np.unique(pattern, return_index=True, return_inverse=True)
    found = np.array([trouble[first_rows] for trouble in troubles]).T.reshape(len(first_rows), -1).tolist()
    texts = [_note(predictor, *each) for each in zip(found, verdict[first_rows] == UNDECIDED, strict=True)]
    codes, distinct = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(codes[pattern], distinct)


def _trouble(feature: Feature, column: pd.Series, values: Floats) -> Ints:
    outside = (feature.levels is None) & ((values < feature.low) | (values > feature.high))
    return np.select([column.isna(), np.isnan(values), outside], [_MISSING, _UNKNOWN, _OUTSIDE], _FINE).astype(np.int8)


def _note(predictor: Predictor, troubles: list[int], is_undecided: bool) -> str:
    missing, unknown, outside = (
        [feature for feature, found in zip(predictor.features, troubles, strict=True) if found == kind]
        for kind in (_MISSING, _UNKNOWN, _OUTSIDE)
    )
    gaps = [f"{listing((f.name for f in missing), 30)} {'is' if len(missing) == 1 else 'are'} missing"] * bool(missing)
    gaps += [
        f"{f.name} {'has a category not seen in training' if f.levels else 'is not a usable number'}" for f in unknown
    ]
    if len(troubles) - len(missing) - len(unknown) < predictor.fewest_known:
        return f"no decision, as {'; '.join(gaps)}"
    parts = [predictor.undecided_note] if is_undecided else []
    if gaps:
        parts.append(f"{' and '.join(gaps)}, so {predictor.gap_note}")
    return "; ".join([*parts, *map(_outside, outside)])


def _outside(feature: Feature) -> str:
    return f"{feature.name} is outside the training range ({exact(feature.low)} to {exact(feature.high)})"
