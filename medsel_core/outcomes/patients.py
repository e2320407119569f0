"""Who each row belongs to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from medsel_core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Patients:
    of_row: Ints  # numbered from 0, without gaps

    @classmethod
    def of(cls, rows: int, groups: ArrayLike | None = None) -> Patients:
        """A row without a group is a patient of its own."""
        patient = np.full(rows, -1) if groups is None else pd.factorize(np.asarray(groups))[0]
        alone = patient < 0
        patient[alone] = patient.max(initial=-1) + 1 + np.arange(alone.sum())
        return cls(patient)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Ints | Bools) -> Patients:
        return Patients(pd.factorize(self.of_row[rows])[0])

    @cached_property
    def rows(self) -> Ints:
        """How many each patient has."""
        return np.bincount(self.of_row)

    @cached_property
    def shares(self) -> Floats:
        """Each row's share of its patient."""
        return 1.0 / self.rows[self.of_row]

    def means(self, values: Floats) -> Floats:
        """For each patient, over their rows."""
        return np.bincount(self.of_row, values) / self.rows
