"""A panel for a timed outcome: Cox models of many subsets, which learn from all of the follow-up."""

import numpy as np

from medsel_core.arrays import Floats, Ints, for_kernel
from medsel_core.data.sample import Sample
from medsel_core.methods.panel.discriminant import Discriminants
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.cox import RiskSets
from medsel_core.wording import significant

_RIDGE_AT_FULL_SHRINKAGE = 100.0
_LONG_TAIL, _FEWEST_VALUES = 1.0, 10  # skewness, and different values
_CLOSE_ENOUGH = 0.05  # of log hazard in the last step; the error that is left is about its square


class Hazards(Discriminants):
    """Its weights are log hazard ratios. Of the discriminants, it keeps the preparation and the order of markers."""

    calibration_folds = 3  # a search costs more here

    def __init__(self, sample: Sample, clip: float, shrinkage: float, markers: list[int] | None = None) -> None:
        assert isinstance(sample.outcomes, Timed)
        self._tailed, self._least, self._shifts = _long_tails(sample)
        logged = Sample(sample.features, self._logged(sample.values), sample.outcomes.unweighted)
        super().__init__(logged, clip, shrinkage, markers)
        for position, shift in zip(self._tailed.tolist(), self._shifts.tolist(), strict=True):
            self.log_shifts[position] = shift
        self.midpoint = np.zeros(len(self.midpoint))
        self._prepared = for_kernel(self.centred(sample.values).T)
        self._risk_sets, self._ridge = RiskSets.of(sample.outcomes), shrinkage * _RIDGE_AT_FULL_SHRINKAGE
        self._fitted: dict[tuple[int, ...], Floats] = {(): np.zeros(len(self.midpoint))}

    def weights(self, subsets: Ints) -> Floats:
        return np.array([self._slopes(tuple(subset)) for subset in subsets.tolist()])

    def centred(self, values: Floats) -> Floats:
        return super().centred(self._logged(values))

    def _logged(self, values: Floats) -> Floats:
        logged = values.copy()
        logged[:, self._tailed] = np.log(np.maximum(values[:, self._tailed], self._least) + self._shifts)
        return logged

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


def _long_tails(sample: Sample) -> tuple[Ints, Floats, Floats]:
    """The amounts that enter as logarithms, their least values, and what is added so that a 0 has a logarithm.

    In a straight line, a few high values would stand for hazards that nobody has. The outcome plays no part.
    """
    values = sample.values
    is_known, least, most = ~np.isnan(values), np.fmin.reduce(values), np.fmax.reduce(values)
    with np.errstate(all="ignore"):
        scaled = np.where(is_known, values / most, 0)
        off = is_known * (scaled - scaled.sum(axis=0) / is_known.sum(axis=0))
        squares = off * off
        skewness = (squares * off).sum(axis=0) / squares.sum(axis=0) ** 1.5 * np.sqrt(is_known.sum(axis=0))
    skewed = np.flatnonzero((least >= 0) & (skewness > _LONG_TAIL))
    distinct = {j: np.unique(values[is_known[:, j], j]) for j in skewed if sample.features[j].levels is None}
    tailed = np.array([j for j, seen in distinct.items() if len(seen) > _FEWEST_VALUES], dtype=int)
    shifts = [0.0 if least[j] else significant(distinct[j][1], 1) for j in tailed]
    return tailed, least[tailed], np.array(shifts)


def linear_models(sample: Sample, clip: float, shrinkage: float, markers: list[int] | None = None) -> Discriminants:
    """Where another event competes, the hazard of one cause does not rank patients by risk, but the weights do."""
    by_hazard = isinstance(sample.outcomes, Timed) and not sample.outcomes.has_competing
    return (Hazards if by_hazard else Discriminants)(sample, clip, shrinkage, markers)
