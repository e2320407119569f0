"""A panel for a timed outcome: Cox models of many subsets, which learn from all of the follow-up."""

import numpy as np

from medsel_core.arrays import Floats, Ints, for_kernel
from medsel_core.data.sample import Sample
from medsel_core.methods.panel.discriminant import Discriminants
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.cox import LONGEST_STEP, Maximum, RiskSets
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
        self._prepared = for_kernel(self.design.apply(logged.values[:, self.markers]))
        self._risk_sets, self._ridge = RiskSets.of(sample.outcomes), shrinkage * _RIDGE_AT_FULL_SHRINKAGE
        self._path: dict[tuple[int, ...], Maximum] = {}

    def weights(self, subsets: Ints) -> Floats:
        return np.array([self._slopes(tuple(subset)) for subset in subsets.tolist()])

    def centred(self, values: Floats) -> Floats:
        return super().centred(self._logged(values))

    def _logged(self, values: Floats) -> Floats:
        if not len(self._tailed):
            return values
        logged = values.copy()
        logged[:, self._tailed] = np.log(np.maximum(values[:, self._tailed], self._least) + self._shifts)
        return logged

    def luck(self, candidates: int) -> float:
        """Follow-up makes slight effects show, so a marker is also charged as in BIC (Volinsky and Raftery, 2000)."""
        return float(np.log(max(candidates, self._risk_sets.events)))

    def criterion(self, subsets: Ints, penalty: float) -> Floats:
        """For subsets that differ in their last marker. Only the best by the score test is fitted, and has a merit."""
        before = self._maximum(tuple(subsets[0, :-1].tolist()), np.zeros(len(self.midpoint)))
        steps = self._solved(before.information, before.gradient, subsets)
        costs = penalty * self._widths[subsets].sum(axis=1)
        best = int((steps @ before.gradient - costs).round(9).argmax())
        step = steps[best] / max(1, np.abs(self._prepared @ steps[best]).max() / LONGEST_STEP)
        merits = np.full(len(subsets), -np.inf)
        merits[best] = 2 * self._maximum(tuple(subsets[best].tolist()), before.slopes + step).merit - costs[best]
        return merits

    def _maximum(self, subset: tuple[int, ...], start: Floats) -> Maximum:
        if subset not in self._path:
            free = np.array(self.design.columns_of(subset), dtype=int)
            self._path[subset] = self._risk_sets.maximum(self._prepared, free, self._ridge, start, _CLOSE_ENOUGH)
        return self._path[subset]

    def _slopes(self, subset: tuple[int, ...]) -> Floats:
        if subset in self._path:
            return self._path[subset].slopes
        columns, slopes = self.design.columns_of(subset), np.zeros(len(self.midpoint))
        slopes[columns] = self._risk_sets.fit(self._prepared[:, columns], self._ridge, within=_CLOSE_ENOUGH)
        return slopes


def _long_tails(sample: Sample) -> tuple[Ints, Floats, Floats]:
    """The amounts that enter as logarithms, their least values, and what is added so that a 0 has a logarithm.

    In a straight line, a few high values would stand for hazards that nobody has. The outcome plays no part.
    """
    least = np.fmin.reduce(sample.values)
    amounts = [j for j in np.flatnonzero(least >= 0) if sample.features[j].levels is None]
    values = sample.values.T[amounts]
    is_known = ~np.isnan(values)
    with np.errstate(all="ignore"):
        scaled, known = np.where(is_known, values / np.fmax.reduce(values, axis=1)[:, None], 0), is_known.sum(axis=1)
        off = is_known * (scaled - (scaled.sum(axis=1) / known)[:, None])
        squares = off * off
        skewness = (squares * off).sum(axis=1) / squares.sum(axis=1) ** 1.5 * np.sqrt(known)
    distinct = {amounts[k]: np.unique(values[k, is_known[k]]) for k in np.flatnonzero(skewness > _LONG_TAIL)}
    tailed = np.array([j for j, seen in distinct.items() if len(seen) > _FEWEST_VALUES], dtype=int)
    shifts = [0.0 if least[j] else significant(distinct[j][1], 1) for j in tailed]
    return tailed, least[tailed], np.array(shifts)


def linear_models(sample: Sample, clip: float, shrinkage: float, markers: list[int] | None = None) -> Discriminants:
    """Where another event competes, the hazard of one cause does not rank patients by risk, but the weights do."""
    by_hazard = isinstance(sample.outcomes, Timed) and not sample.outcomes.has_competing
    return (Hazards if by_hazard else Discriminants)(sample, clip, shrinkage, markers)
