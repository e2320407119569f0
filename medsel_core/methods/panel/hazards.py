"""A panel for a timed outcome: Cox models of many subsets, which learn from all of the follow-up."""

from dataclasses import replace

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.data.sample import Sample
from medsel_core.methods.panel.discriminant import Discriminants
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.cox import RiskSets

_RIDGE_AT_FULL_SHRINKAGE = 50.0
_CLOSE_ENOUGH = 0.05  # of log hazard in the last step; the error that is left is about its square


class Hazards(Discriminants):
    """Its weights are log hazard ratios. Of the discriminants, it keeps the preparation and the order of markers."""

    def __init__(self, sample: Sample, clip: float, shrinkage: float, markers: list[int] | None = None) -> None:
        assert isinstance(sample.outcomes, Timed)
        super().__init__(replace(sample, outcomes=sample.outcomes.unweighted), clip, shrinkage, markers)
        self.midpoint = np.zeros(len(self.midpoint))
        self._prepared = self.centred(sample.values).T
        self._risk_sets, self._ridge = RiskSets.of(sample.outcomes), shrinkage * _RIDGE_AT_FULL_SHRINKAGE
        self._fitted: dict[tuple[int, ...], Floats] = {(): np.zeros(len(self.midpoint))}

    def weights(self, subsets: Ints) -> Floats:
        return np.array([self._slopes(tuple(subset)) for subset in subsets.tolist()])

    def luck(self, candidates: int) -> float:
        """Follow-up makes slight effects show, so a marker is also charged as in BIC (Volinsky and Raftery, 2000)."""
        return float(np.log(max(candidates, self._risk_sets.events)))

    def criterion(self, subsets: Ints, penalty: float) -> Floats:
        """For subsets that differ in their last marker. Only the best by the score test is fitted, and has a merit."""
        slopes = self._slopes(tuple(subsets[0, :-1].tolist()))
        _, gradient, information = self._risk_sets.derivatives(self._prepared, self._prepared @ slopes)
        gradient = gradient - self._ridge * slopes
        steps = self._solved(information + (self._ridge + 1e-8) * np.eye(len(slopes)), gradient, subsets)
        costs = penalty * np.diff(self._starts)[subsets].sum(axis=1)
        best = int((steps @ gradient - costs).round(9).argmax())
        slopes = self._slopes(tuple(subsets[best].tolist()), start=slopes)
        merits = np.full(len(subsets), -np.inf)
        likelihood = self._risk_sets.log_likelihood(self._prepared @ slopes)
        merits[best] = 2 * likelihood - self._ridge * slopes @ slopes - costs[best]
        return merits

    def _slopes(self, subset: tuple[int, ...], start: Floats | None = None) -> Floats:
        if subset not in self._fitted:
            columns, slopes = self.design.columns_of(subset), np.zeros(len(self.midpoint))
            start = None if start is None else start[columns]
            slopes[columns] = self._risk_sets.fit(self._prepared[:, columns], self._ridge, start, _CLOSE_ENOUGH)
            self._fitted[subset] = slopes
        return self._fitted[subset]


def linear_models(sample: Sample, clip: float, shrinkage: float, markers: list[int] | None = None) -> Discriminants:
    """Where another event competes, the hazard of one cause does not rank patients by risk, but the weights do."""
    by_hazard = isinstance(sample.outcomes, Timed) and not sample.outcomes.has_competing
    return (Hazards if by_hazard else Discriminants)(sample, clip, shrinkage, markers)
