"""The 2x2 and 3x2 tables, and the figures that follow from them."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Ints
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.estimate import Z95, Estimate

WELL, ILL, UNDECIDED = 0, 1, -1


def proportion(hits: float, total: float, if_none: str = "there are no patients") -> Estimate:
    """With Wilson's interval. Importing that of statsmodels or SciPy would add half a second to every command."""
    if total <= 0:
        return Estimate.undefined(if_none)
    centre = (hits + Z95**2 / 2) / (total + Z95**2)
    margin = Z95 * (max(hits * (1 - hits / total), 0) + Z95**2 / 4) ** 0.5 / (total + Z95**2)
    return Estimate(hits / total, max(float(centre - margin), 0.0), min(float(centre + margin), 1.0))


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
    worth: tuple[float, float] = (1.0, 1.0)  # as `YesNo.worth`, so that intervals count patients and not weights

    @classmethod
    def of(cls, called_ill: Bools, outcomes: YesNo, among: Bools | bool = True) -> TwoByTwo:
        return cls(*_patients(called_ill & among, outcomes), *_patients(~called_ill & among, outcomes), outcomes.worth)

    @property
    def counts(self) -> dict[str, float]:
        return {"tp": self.tp, "fp": self.fp, "fn": self.fn, "tn": self.tn}

    @property
    def counts_patients(self) -> bool:
        """False where the cells are weights, as those who were followed speak for those who were lost."""
        return bool(np.allclose(self.worth, 1))

    def share(self, hits: float, ill: float, well: float, if_none: str = "there are no patients") -> Estimate:
        """Of `hits` among these weights of ill and of well patients."""
        total = ill + well
        worth = total / (ill / self.worth[0] + well / self.worth[1]) if total else 1.0
        return proportion(hits * worth, total * worth, if_none)

    def ratio(self, ill: float, all_ill: float, well: float, all_well: float) -> Estimate:
        """The likelihood ratio of a result that was seen in these weights of ill and of well patients."""
        of_ill, of_well = self.worth
        return likelihood_ratio(ill * of_ill, all_ill * of_ill, well * of_well, all_well * of_well)

    @property
    def sensitivity(self) -> Estimate:
        return self.share(self.tp, self.tp + self.fn, 0, "no case was decided")

    @property
    def specificity(self) -> Estimate:
        return self.share(self.tn, 0, self.tn + self.fp, "no control was decided")

    @property
    def accuracy(self) -> Estimate:
        return self.share(self.tp + self.tn, self.tp + self.fn, self.tn + self.fp, "nobody was decided")

    @property
    def ppv(self) -> Estimate:
        return self.share(self.tp, self.tp, self.fp, "nobody tested positive")

    @property
    def npv(self) -> Estimate:
        return self.share(self.tn, self.fn, self.tn, "nobody tested negative")

    @property
    def positive_ratio(self) -> Estimate:
        return self.ratio(self.tp, self.tp + self.fn, self.fp, self.fp + self.tn)

    @property
    def negative_ratio(self) -> Estimate:
        return self.ratio(self.fn, self.tp + self.fn, self.tn, self.fp + self.tn)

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
        of_ill, of_well = self.worth
        tp, fn, fp, tn = self.tp * of_ill, self.fn * of_ill, self.fp * of_well, self.tn * of_well
        ppv = _after_test(1 - prevalence, fp, fp + tn, tp, tp + fn) or Estimate.undefined("nobody tested positive")
        npv = _after_test(prevalence, fn, tp + fn, tn, fp + tn) or Estimate.undefined("nobody tested negative")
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
    def of(cls, verdict: Ints, outcomes: YesNo) -> ThreeByTwo:
        decided = TwoByTwo(*_patients(verdict == ILL, outcomes), *_patients(verdict == WELL, outcomes), outcomes.worth)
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
        return self.decided.share(sum(self.decided.counts.values()), *self._totals)

    @property
    def counts(self) -> dict[str, object]:
        undecided = {"undecided_ill": self.undecided_ill, "undecided_well": self.undecided_well}
        return {"decided": self.decided.counts, **undecided}

    def share_ill(self, answer: int) -> Estimate:
        """Among those who got this answer."""
        ill, well = self.rows[answer]
        return self.decided.share(ill, ill, well, "nobody got this answer")

    def ratio(self, answer: int) -> Estimate:
        (ill, well), (all_ill, all_well) = self.rows[answer], self._totals
        return self.decided.ratio(ill, all_ill, well, all_well)

    @property
    def _totals(self) -> tuple[float, float]:
        ill, well = map(sum, zip(*self.rows.values(), strict=True))
        return ill, well
