"""The 2x2 and 3x2 tables, and the figures that follow from them."""

from dataclasses import dataclass

import numpy as np
from statsmodels.stats.proportion import proportion_confint

from medsel_core.arrays import Bools, Ints
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.estimate import Z95, Estimate

WELL, ILL, UNDECIDED = 0, 1, -1


def proportion(hits: float, total: float, if_none: str = "there are no patients") -> Estimate:
    """With Wilson's interval."""
    if total <= 0:
        return Estimate.undefined(if_none)
    low, high = proportion_confint(min(hits, total), total, method="wilson")
    return Estimate(hits / total, max(float(low), 0.0), min(float(high), 1.0))


def likelihood_ratio(ill: float, all_ill: float, well: float, all_well: float) -> Estimate:
    """Of a result seen in `ill` cases and `well` controls; the log interval of Simel, Samsa and Matchar (1991)."""
    if well <= 0 or all_ill <= 0:
        return Estimate.undefined("no patient without the outcome had this result" if all_ill else "there are no cases")
    ratio = (ill / all_ill) / (well / all_well)
    half = 0.5 if ill <= 0 or (ill >= all_ill and well >= all_well) else 0.0  # else the interval is a point
    ill, well, all_ill, all_well = ill + half, well + half, all_ill + 2 * half, all_well + 2 * half
    spread = float(np.exp(Z95 * np.sqrt(max(1 / ill - 1 / all_ill + 1 / well - 1 / all_well, 0))))
    centre = (ill / all_ill) / (well / all_well)
    return Estimate(ratio, centre / spread if ratio else 0.0, centre * spread)


def _patients(chosen: Bools, outcomes: YesNo) -> tuple[float, float]:
    """Ill and well patients among the chosen rows; several rows of `chosen` are repeats, and are averaged."""
    weights = np.atleast_2d(chosen).mean(axis=0) * outcomes.weights
    return round(float(weights @ outcomes.ill), 9), round(float(weights @ ~outcomes.ill), 9)


@dataclass(frozen=True)
class TwoByTwo:
    tp: float
    fp: float
    fn: float
    tn: float

    @classmethod
    def of(cls, called_ill: Bools, outcomes: YesNo, among: Bools | bool = True) -> "TwoByTwo":
        return cls(*_patients(called_ill & among, outcomes), *_patients(~called_ill & among, outcomes))

    @property
    def sensitivity(self) -> Estimate:
        return proportion(self.tp, self.tp + self.fn, "no case was decided")

    @property
    def specificity(self) -> Estimate:
        return proportion(self.tn, self.tn + self.fp, "no control was decided")

    @property
    def accuracy(self) -> Estimate:
        return proportion(self.tp + self.tn, self.tp + self.tn + self.fp + self.fn, "nobody was decided")

    @property
    def ppv(self) -> Estimate:
        return proportion(self.tp, self.tp + self.fp, "nobody tested positive")

    @property
    def npv(self) -> Estimate:
        return proportion(self.tn, self.tn + self.fn, "nobody tested negative")

    @property
    def positive_ratio(self) -> Estimate:
        return likelihood_ratio(self.tp, self.tp + self.fn, self.fp, self.fp + self.tn)

    @property
    def negative_ratio(self) -> Estimate:
        return likelihood_ratio(self.fn, self.tp + self.fn, self.tn, self.fp + self.tn)

    @property
    def balanced_accuracy(self) -> Estimate:
        """The two Wilson intervals are combined by squaring and adding (Newcombe, 1998)."""
        rates = np.array([(e.value, e.low, e.high) for e in (self.sensitivity, self.specificity)], dtype=float)
        if np.isnan(rates).any():
            return Estimate.undefined("one group has no decided patient")
        value = float(rates[:, 0].mean())
        below, above = (np.linalg.norm(rates[:, 1:] - rates[:, :1], axis=0) / 2).tolist()
        return Estimate(value, value - below, value + above)

    @property
    def v_ave(self) -> Estimate:
        """The paper's mean of Sp, Se, NPV and PPV."""
        parts = (self.specificity, self.sensitivity, self.npv, self.ppv)
        lacking = next((part for part in parts if part.value is None), None)
        return lacking or Estimate(sum(part.value or 0 for part in parts) / 4)

    def predictive_values(self, prevalence: float) -> tuple[Estimate, Estimate]:
        """PPV and NPV in a clinic with this prevalence, by Bayes' rule on the likelihood ratios."""
        ill, well = self.tp + self.fn, self.fp + self.tn
        ppv = _after_test(1 - prevalence, self.fp, well, self.tp, ill) or Estimate.undefined("nobody tested positive")
        npv = _after_test(prevalence, self.fn, ill, self.tn, well) or Estimate.undefined("nobody tested negative")
        return ppv, npv


def _after_test(prior_wrong: float, wrong: float, all_wrong: float, right: float, all_right: float) -> Estimate | None:
    """The chance that a result is right, given the share of the clinic in whom it would be wrong."""
    if right <= 0:
        return Estimate(0.0) if wrong > 0 else None
    ratio = likelihood_ratio(wrong, all_wrong, right, all_right)
    odds = prior_wrong / (1 - prior_wrong)
    return Estimate(*(1 / (1 + odds * (part or 0)) for part in (ratio.value, ratio.high, ratio.low)))  # type: ignore[arg-type]


@dataclass(frozen=True)
class ThreeByTwo:
    """The table of a model that may answer "undecided"."""

    decided: TwoByTwo
    undecided_ill: float
    undecided_well: float

    @classmethod
    def of(cls, verdict: Ints, outcomes: YesNo) -> "ThreeByTwo":
        decided = TwoByTwo(*_patients(verdict == ILL, outcomes), *_patients(verdict == WELL, outcomes))
        return cls(decided, *_patients(verdict == UNDECIDED, outcomes))

    @property
    def rows(self) -> dict[int, tuple[float, float]]:
        """Ill and well patients given each answer."""
        return {
            ILL: (self.decided.tp, self.decided.fp),
            UNDECIDED: (self.undecided_ill, self.undecided_well),
            WELL: (self.decided.fn, self.decided.tn),
        }

    @property
    def coverage(self) -> Estimate:
        everyone = sum(map(sum, self.rows.values()))
        return proportion(everyone - self.undecided_ill - self.undecided_well, everyone)

    def ratio(self, answer: int) -> Estimate:
        all_ill, all_well = map(sum, zip(*self.rows.values(), strict=True))
        ill, well = self.rows[answer]
        return likelihood_ratio(ill, all_ill, well, all_well)
