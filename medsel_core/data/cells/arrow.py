"""A column of text cells, held in Arrow with null for a gap."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Bools, Floats
from medsel_core.wording import as_text


def matching(cells: pa.Array, pattern: str) -> Bools:
    return pc.match_substring_regex(cells, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def plain_numbers(cells: pa.Array) -> Floats | None:
    """The quick way, for a column that needs no cleaning."""
    try:
        cells.slice(0, 20).cast(pa.float64())  # a failure costs as much as the whole column
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def truth_values(cells: pa.Array) -> Floats | None:
    """True and False as 1 and 0."""
    try:
        return cells.cast(pa.bool_()).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def as_cells(values: np.ndarray | pa.Array) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    codes, distinct = pd.factorize(values)
    texts = (
        np.datetime_as_string(distinct, "auto").tolist() if values.dtype.kind == "M" else list(map(as_text, distinct))
    )
    return pa.array(texts, pa.string()).take(pa.array(codes, mask=codes < 0))
