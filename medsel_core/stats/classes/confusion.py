"""The table of answers against the truth for several classes, and the figures that follow from it."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.outcomes.classes import Classes
from medsel_core.stats.diagnostic import UNDECIDED, proportion
from medsel_core.stats.estimate import Z95, Estimate


@dataclass(frozen=True)
class Confusion:
    rows: tuple[tuple[float, ...], ...]  # patients by answer and true class; the last row is the undecided

    @classmethod
    def of(cls, answers: Ints, outcomes: Classes) -> Confusion:
        """Several rows of `answers` are repeats, and are averaged."""
        given = [(np.atleast_2d(answers) == each).mean(axis=0) for each in (*range(outcomes.classes), UNDECIDED)]
        patients = np.array(given) @ (outcomes.members * outcomes.weights).T
        return cls(tuple(map(tuple, patients.round(9).tolist())))

    @property
    def decided(self) -> Floats:
        return np.array(self.rows[:-1])

    @property
    def undecided(self) -> float:
        return sum(self.rows[-1])

    @property
    def coverage(self) -> Estimate:
        return proportion(self._total, self._total + self.undecided)

    @property
    def accuracy(self) -> Estimate:
        return self.within(0)

    def within(self, grades: int) -> Estimate:
        """The share of the decided whose answer is at most so many grades from the truth."""
        near = np.triu(np.tril(self.decided, grades), -grades)
        return proportion(float(near.sum()), self._total, "nobody was decided")

    def sensitivity(self, k: int) -> Estimate:
        return proportion(self.rows[k][k], float(self.decided[:, k].sum()), "nobody in this class was decided")

    def specificity(self, k: int) -> Estimate:
        others = np.delete(self.decided, k, axis=1)
        return proportion(float(np.delete(others, k, axis=0).sum()), float(others.sum()), "no other was decided")

    def ppv(self, k: int) -> Estimate:
        return proportion(self.rows[k][k], sum(self.rows[k]), "nobody got this answer")

    @property
    def kappa(self) -> Estimate:
        """Cohen's, with quadratic weights."""
        from statsmodels.stats.inter_rater import cohens_kappa  # slow to import, and only grades need it

        if np.count_nonzero(self.decided.sum(axis=0)) < 2:
            return Estimate.undefined("fewer than two grades were decided")
        with np.errstate(divide="ignore", invalid="ignore"):  # its test of no agreement may have no variance
            found = cohens_kappa(self.decided, wt="quadratic")
        value, margin = float(found.kappa), Z95 * max(float(found.var_kappa), 0) ** 0.5
        return Estimate(value, max(value - margin, -1.0), min(value + margin, 1.0))

    def confused(self) -> list[tuple[int, int, float]]:
        """Pairs of classes, with the share of their patients who were taken for the other; the worst first."""
        table, sizes = self.decided, self.decided.sum(axis=0)
        pairs = [(a, b) for a in range(len(table)) for b in range(a + 1, len(table)) if table[a, b] + table[b, a]]
        shares = [(a, b, float((table[a, b] + table[b, a]) / (sizes[a] + sizes[b]))) for a, b in pairs]
        return sorted(shares, key=lambda pair: -pair[2])

    @property
    def _total(self) -> float:
        return float(self.decided.sum())
