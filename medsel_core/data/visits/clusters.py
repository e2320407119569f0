"""Find clinics, classes or wards that joined an arm whole. Their patients are alike, and do not count one by one."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from medsel_core.arrays import Ints
from medsel_core.data.dictionary.kinds import naming
from medsel_core.data.table import Table
from medsel_core.data.visits.patients import Patients

_NAMED = naming(r"cluster|clinic|cent(?:er|re)|site|school|class|ward|practice|hospital|village|therapist")
_SMALLEST_MEAN_SIZE = 3


def find_clusters(table: Table, names: Iterable[str], patients: Patients) -> tuple[str, Ints] | None:
    """Of these columns, the coarsest whose every level lies in one arm; and each patient's level."""
    if len(patients.arms) == 1:
        return None
    found = {name: _levels_within_arms(table.frame[name], patients) for name in names}
    fitting = [(name, levels) for name, levels in found.items() if levels is not None]
    return min(fitting, key=lambda each: (each[1].max(), each[0]), default=None)


def _levels_within_arms(column: pd.Series, patients: Patients) -> Ints | None:
    if column.nunique() * _SMALLEST_MEAN_SIZE > len(patients.of_row) or column.dtype.kind == "M":
        return None
    by_patient = column[patients.of_row.index].groupby(patients.of_row.to_numpy())
    if by_patient.nunique().max() != 1:
        return None
    levels, arm = pd.factorize(by_patient.first().reindex(patients.arm.index), sort=True)[0], patients.arm.to_numpy()
    unknown, count = levels < 0, levels.max() + 1
    in_arm = np.zeros((count, len(patients.arms)), bool)
    in_arm[levels[~unknown], arm[~unknown]] = True
    # Two levels to an arm are as often two doses, or the arm crossed with sex.
    fewest = 2 if _NAMED.search(str(column.name)) else 3
    is_nested = (in_arm.sum(axis=1) == 1).all() and in_arm.sum(axis=0).min() >= fewest
    if not is_nested or unknown.mean() > 0.1 or count * _SMALLEST_MEAN_SIZE > len(levels):
        return None
    return np.where(unknown, count + arm, levels)
