"""A weighted yes/no question: the plainest outcome, and what the statistics of every other are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.outcomes.outcome import UNKNOWN, Labels, Outcome
from medsel_core.outcomes.patients import Patients

__all__ = ["Labels", "YesNo"]


@dataclass(frozen=True, eq=False)
class YesNo(Outcome):
    ill: Bools
    stands_for: Floats  # how many like it each row speaks for, in proportion; 0 where the answer is unknown

    @staticmethod
    def of(ill: ArrayLike, groups: ArrayLike | None = None) -> YesNo:
        """Every answer is known, and each patient weighs 1."""
        flags = np.array(ill, dtype=bool)
        return YesNo(Patients.of(len(flags), groups), flags, np.ones(len(flags)))

    @property
    def classes(self) -> int:
        return 2

    @cached_property
    def truth(self) -> Ints:
        return np.where(self.stands_for > 0, self.ill, UNKNOWN)

    def reassigned(self, rows: Ints | Bools, who: Patients) -> Self:
        return type(self)(who, self.ill[rows], self.stands_for[rows])

    def weighed(self, rows: Ints | Bools) -> YesNo:
        return YesNo(self.who.take(rows), self.ill[rows], self.stands_for[rows])

    def questions(self, risk: Floats) -> Sequence[tuple[Floats, YesNo]]:
        return [(risk, self)]

    @cached_property
    def emphasis(self) -> Floats:
        """`stands_for`, scaled so that the mean patient has 1."""
        total = self.who.means(self.stands_for).sum()
        return self.stands_for * (self.patients / total) if total else self.stands_for

    @cached_property
    def weights(self) -> Floats:
        return self.who.shares * self.emphasis

    @cached_property
    def worth(self) -> tuple[float, float]:
        """Among the ill and the well: how many real patients' evidence a unit of weight holds (Kish, 1965)."""

        def within(group: Bools) -> float:
            weights = self.weights[group]
            return float(weights.sum() / (weights * self.emphasis[group]).sum()) if weights.any() else 1.0

        return within(self.ill), within(~self.ill)

    @property
    def effective_patients(self) -> float:
        """As many patients of equal weight would tell the two groups apart as well as these do."""
        (of_ill, of_well), share = self.worth, self.prevalence
        return self.patients / (1 + (1 - share) * (1 / of_ill - 1) + share * (1 / of_well - 1))

    @cached_property
    def ill_share(self) -> Floats:
        """For each patient, the share of their rows that are positive."""
        return self.who.means(self.ill)

    @property
    def cases(self) -> int:
        return self.counts[1]

    @property
    def controls(self) -> int:
        return self.counts[0]

    @cached_property
    def prevalence(self) -> float:
        return float(self.who.means(self.ill * self.emphasis).mean())

    @property
    def ever(self) -> YesNo:
        """The answers as the records have them, however late they came. Other columns may give these away."""
        return self

    @property
    def has_both(self) -> bool:
        return self.has_every_class()
