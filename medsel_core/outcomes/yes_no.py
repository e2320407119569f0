"""Who is ill, and which rows belong to one patient."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from medsel_core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Labels:
    """How sentences name the two outcome groups, and what a column of decisions holds for each."""

    ill: str = "disease"
    well: str = "no disease"
    levels: tuple[str, str] = ("no disease", "disease")  # well, ill


@dataclass(frozen=True, eq=False)
class YesNo:
    ill: Bools
    patient: Ints  # numbered from 0, without gaps

    @classmethod
    def of(cls, ill: ArrayLike, groups: ArrayLike | None = None) -> "YesNo":
        """A row without a group is a patient of its own."""
        flags = np.array(ill, dtype=bool)
        patient = np.full(len(flags), -1) if groups is None else pd.factorize(np.asarray(groups))[0]
        alone = patient < 0
        patient[alone] = patient.max(initial=-1) + 1 + np.arange(alone.sum())
        return cls(flags, patient)

    def take(self, rows: Ints | Bools) -> "YesNo":
        return YesNo.of(self.ill[rows], self.patient[rows])

    @cached_property
    def weights(self) -> Floats:
        """Each patient weighs 1, however many rows they have."""
        return 1.0 / np.bincount(self.patient)[self.patient]

    @cached_property
    def ill_share(self) -> Floats:
        """For each patient, the share of their rows that are positive."""
        return np.bincount(self.patient, self.ill) / np.bincount(self.patient)

    @property
    def patients(self) -> int:
        return len(self.ill_share)

    @property
    def cases(self) -> int:
        return int((self.ill_share > 0).sum())

    @property
    def controls(self) -> int:
        return int((self.ill_share < 1).sum())

    @property
    def prevalence(self) -> float:
        return float(self.ill_share.mean())

    @property
    def is_repeated(self) -> bool:
        return self.patients < len(self.ill)

    @property
    def has_both(self) -> bool:
        return bool(self.ill.any() and not self.ill.all())
