"""Whether risks came true in patients whom the model had not seen (Van Calster and colleagues, 2019)."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from medsel_core.arrays import Floats
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.timed import Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import Calibration, log_odds_of, logistic_line, net_benefit
from medsel_core.stats.diagnostic import proportion
from medsel_core.stats.estimate import Z95, Estimate
from medsel_core.stats.survival import risk_curve

_SIDES = Z95 * np.array([0, -1, 1])  # a figure, and its two limits
_KNOTS, _CASES_FOR_A_KNOT = 4, 10


@dataclass(frozen=True)
class RiskAccuracy:
    observed: Estimate  # the share who were ill
    expected: float  # the mean risk
    observed_over_expected: Estimate
    intercept: Estimate  # with the log odds as an offset
    slope: Estimate

    @classmethod
    def of(cls, risk: Floats, outcomes: YesNo) -> RiskAccuracy:
        """Several rows of `risk` are repeats, whose figures and limits are averaged."""
        repeats = np.atleast_2d(risk)
        expected = float(outcomes.who.means(repeats.mean(axis=0)).mean())
        if not outcomes.has_both:  # one class of several
            unknown = Estimate.undefined("nobody has it")
            return cls(proportion(0, outcomes.patients), expected, unknown, unknown, unknown)
        observed, ratio = _observed(outcomes)
        intercept, slope = np.mean([_line(each, outcomes) for each in repeats], axis=0).tolist()
        return cls(
            Estimate(*observed.tolist()),
            expected,
            Estimate(*(ratio / max(expected, 1e-9)).tolist()),
            Estimate(*intercept),
            Estimate(*slope) if np.isfinite(slope).all() else Estimate.undefined("the risks are equal, or never wrong"),
        )

    @classmethod
    def of_each(cls, risk: Floats, outcomes: Outcome) -> tuple[RiskAccuracy, ...]:
        """For each of the outcome's questions."""
        return tuple(cls.of(*question) for question in outcomes.questions(risk))

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Under the names that JSON gives them."""
        return {
            "observed_risk": self.observed,
            "observed_over_expected": self.observed_over_expected,
            "calibration_intercept": self.intercept,
            "calibration_slope": self.slope,
        }


def _observed(outcomes: YesNo) -> tuple[Floats, Floats]:
    """The observed risk with its limits; and with those that suit a ratio, on the log scale."""
    if isinstance(outcomes, Timed) and outcomes.lost:
        risk = risk_curve(outcomes).by(outcomes.horizon)
        limits = np.array([risk.value, risk.low, risk.high], dtype=float)
        if np.isfinite(limits).all() and limits[1] > 0:
            return limits, limits
    share = outcomes.prevalence
    deviations = np.bincount(outcomes.patient, outcomes.weights * (outcomes.ill - share))
    margins = _SIDES * np.linalg.norm(deviations) / outcomes.patients
    return expit(logit(share) + margins / (share * (1 - share))), share * np.exp(margins / share)


def _line(risk: Floats, outcomes: YesNo) -> tuple[Floats, Floats]:
    """Intercept and slope, each with its Wald limits."""
    x = log_odds_of(risk)
    intercept = Calibration.with_slope(1.0, x, outcomes).intercept
    level = intercept + _SIDES * _errors(np.ones((1, len(x))), x + intercept, outcomes)[0]
    known = outcomes.weights > 0
    ill, well = x[known & outcomes.ill], x[known & ~outcomes.ill]
    if ill.min() >= well.max() or well.min() >= ill.max():  # the slope is then infinite, or there is none
        return level, np.full(3, np.nan)
    start, slope = logistic_line(x, outcomes.ill * 1.0, outcomes.weights)
    return level, slope + _SIDES * _errors(np.array([np.ones(len(x)), x]), start + slope * x, outcomes)[1]


def _is_plain(outcomes: YesNo) -> bool:
    return not outcomes.is_repeated and not np.ptp(outcomes.stands_for)


def _errors(design: Floats, log_odds: Floats, outcomes: YesNo) -> Floats:
    """Of a logistic fit. Where rows are weighted or share a patient, they are sandwich errors, by patient."""
    risk, weights = expit(log_odds), outcomes.weights
    covariance = np.linalg.pinv((design * (weights * risk * (1 - risk))) @ design.T)
    if not _is_plain(outcomes):
        scores = np.array([np.bincount(outcomes.patient, row * weights * (outcomes.ill - risk)) for row in design])
        covariance = covariance @ scores @ scores.T @ covariance
    return np.sqrt(np.diag(covariance))


def net_benefit_band(risk: Floats, outcomes: YesNo, thresholds: Floats) -> tuple[Floats, Floats, Floats]:
    """The net benefit at each threshold, with its 95% limits."""
    benefit, errors = net_benefit(risk, outcomes, thresholds), []
    for threshold, mean in zip(thresholds, benefit, strict=True):
        gain = (risk >= threshold) * np.where(outcomes.ill, 1, -threshold / (1 - threshold))
        errors.append(np.linalg.norm(np.bincount(outcomes.patient, outcomes.weights * (gain - mean))))
    margin = Z95 * np.array(errors) / outcomes.patients
    return benefit, benefit - margin, benefit + margin


def smooth_curve(risk: Floats, outcomes: YesNo) -> tuple[Floats, Floats, Floats, Floats] | None:
    """Predicted risks, the observed share at each, and its 95% band: a natural spline of the log odds.

    None where the risks take too few values, or separate the groups.
    """
    from statsmodels.formula.api import glm
    from statsmodels.genmod.families import Binomial

    known = outcomes.weights > 0
    rows = pd.DataFrame({"x": log_odds_of(risk), "ill": outcomes.ill * 1.0})[known]
    if rows.x.nunique() <= _KNOTS or RiskAccuracy.of(risk, outcomes).slope.value is None:
        return None
    knots = min(_KNOTS, min(outcomes.counts) // _CASES_FOR_A_KNOT)
    formula = f"ill ~ cr(x, df={knots}) - 1" if knots >= 3 else "ill ~ x"
    errors = {} if _is_plain(outcomes) else {"cov_type": "cluster", "cov_kwds": {"groups": outcomes.patient[known]}}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "cov_type not fully supported")  # for weights, which its scores do hold
        fitted = glm(formula, rows, family=Binomial(), var_weights=outcomes.weights[known]).fit(**errors)
    low, high = np.quantile(risk[known], [0.005, 0.995])
    grid = np.linspace(low, high, 100)
    curve = fitted.get_prediction(pd.DataFrame({"x": log_odds_of(grid)}))
    low, high = curve.conf_int().T
    return grid, curve.predicted_mean, low, high
