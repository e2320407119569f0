"""Recognise a model's own patients when they are offered as new ones, without keeping any of them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from medsel_core.arrays import Ints
from medsel_core.data.cohort.copies import row_hashes
from medsel_core.data.features import Feature
from medsel_core.data.findings import SUSPECT
from medsel_core.data.table import Table

Doubted = tuple[tuple[str, float], ...]  # column, value


def doubted_values(table: Table, names: Sequence[str]) -> Doubted:
    suspects = [(name, finding) for name, finding in table.findings_about(names) if finding.code == SUSPECT]
    return tuple((name, float(value)) for name, suspect in suspects for value in suspect.values)


def own_hashes(frame: pd.DataFrame, features: Sequence[Feature], doubted: Doubted) -> tuple[Ints, Ints]:
    """Two for each row, whether or not the `doubted` values have since been declared missing.

    Digests of two sets of rows need a hash each: with one, their difference would give away a single patient.
    """
    frame = frame.copy(deep=False)
    for name, value in doubted:
        frame[name] = frame[name].replace(value, np.nan)
    hashes = row_hashes(frame, features)
    return hashes, pd.util.hash_array(hashes)
