"""Turn a score for each class, or one score for all grades, into each class's risk."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from medsel_core.arrays import Floats
from medsel_core.outcomes.classes import Classes
from medsel_core.stats.calibration import LEAST_SLOPE, STRAIGHT, Calibration, Link
from medsel_core.stats.classes.models import ClassModel

_RIDGE = 0.05  # keeps the slope finite where the grades separate


@dataclass(frozen=True)
class Softmax:
    """Each class's risk is in proportion to `exp(intercept + slope * score)`."""

    intercepts: tuple[float, ...]
    slope: float = 1.0

    @classmethod
    def learn(cls, scores: Floats, outcomes: Classes, held_out: Floats | None, slope: float | None = None) -> Softmax:
        """Unless given, the slope comes from any `held_out`. The intercepts make the mean risks the classes' shares."""
        true = outcomes.members * outcomes.weights
        softened = true + outcomes.shares[:, None].clip(1e-3) * outcomes.weights / outcomes.patients  # as Platt's
        if slope is None:
            slope = _softmax_line(scores if held_out is None else held_out, softened, (LEAST_SLOPE, None))[-1]
        intercepts = _softmax_line(scores, softened, (slope, slope))[:-1].tolist()
        return cls(tuple(round(each, 3) for each in intercepts), round(float(slope), 4))

    def risk(self, scores: Floats) -> Floats:
        return softmax(np.array(self.intercepts)[:, None] + self.slope * scores, axis=0)


def _softmax_line(scores: Floats, targets: Floats, slopes: tuple[float, float | None]) -> Floats:
    """The intercepts and then the slope, which stays within `slopes`."""
    weights = targets.sum(axis=0)

    def loss(line: Floats) -> tuple[float, Floats]:
        log_risk = log_softmax(line[:-1, None] + line[-1] * scores, axis=0)
        excess = weights * np.exp(log_risk) - targets
        return -(targets * log_risk).sum(), np.append(excess.sum(axis=1), (excess * scores).sum())

    start = np.append(np.zeros(len(scores)), slopes[0])
    return minimize(loss, start, jac=True, bounds=[*((None, None) for _ in scores), slopes], tol=1e-7).x


@dataclass(frozen=True)
class Shares:
    """Each score is already a risk against the rest; they are scaled to add up to 1."""

    def risk(self, scores: Floats) -> Floats:
        positive = scores.clip(1e-12)
        return positive / positive.sum(axis=0)


@dataclass(frozen=True)
class Cumulative:
    """Proportional odds: a calibration for each grade but the first "or more", all with one slope."""

    or_more: tuple[Calibration, ...]

    @classmethod
    def learn(
        cls, score: Floats, outcomes: Classes, held_out: Floats | None = None, link: Link = STRAIGHT
    ) -> Cumulative:
        """As `Calibration.learn`. A patient with no score gets the grades' shares."""
        x = link(score) if held_out is None else held_out
        known = ~np.isnan(x)
        slope = 0.0
        if known.any():
            slope = ClassModel.empty(outcomes.take(known), _RIDGE).adding(x[known][None]).slopes.item()
        return cls.with_slope(max(slope, LEAST_SLOPE), score, outcomes, link)

    @classmethod
    def with_slope(cls, slope: float, score: Floats, outcomes: Classes, link: Link = STRAIGHT) -> Cumulative:
        known = ~np.isnan(score)
        curves = []
        for contrast in outcomes.contrasts:
            share, measured = float(np.clip(contrast.prevalence, 1e-6, 1 - 1e-6)), contrast.take(known)
            if measured.has_both:
                curve = Calibration.with_slope(slope, score[known], measured, link)
            else:
                curve = Calibration(20.0 if measured.ill.any() else -20.0, slope, link)
            curves.append(replace(curve, if_missing=share))
        return cls(tuple(curves))

    def risk(self, score: Floats) -> Floats:
        return -np.diff([curve.risk(score) for curve in self.or_more], axis=0, prepend=1, append=0) + 0.0
