"""Turn a score into a probability, and measure how true a probability is."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from medsel_core.arrays import Floats, Ints
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.diagnostic import TwoByTwo
from medsel_core.stats.estimate import Z95, Estimate
from medsel_core.wording import exact, signed, significant

LEAST_SLOPE = 0.02  # a useless score gives nearly the prevalence, and keeps its order
_SHORT_OF_ONE = 0.98  # keeps atanh finite at the ends
_DIGITS = 5  # of a printed equation


@dataclass(frozen=True)
class Link:
    """Puts a score on a scale of about unit spread, on which the log odds of disease rise in a straight line.

    `asinh` tames a marker's long tail, `atanh` opens up a score from -1 to 1, and `logit` one from 0 to 1.
    """

    shape: Literal["line", "asinh", "atanh", "logit"] = "line"
    centre: float = 0.0
    scale: float = 1.0  # negative where lower is worse

    def __call__(self, score: Floats) -> Floats:
        x = (score - self.centre) / self.scale
        match self.shape:
            case "asinh":
                return np.arcsinh(x)
            case "atanh":
                return 2 * np.arctanh(_SHORT_OF_ONE * x)
            case "logit":
                return logit(x.clip(1e-15, 1 - 1e-15))
        return x

    def text(self, name: str) -> str:
        x = f"({name} {signed(-self.centre)})" if self.centre else name
        if self.scale != 1:
            x = f"{x} / {exact(significant(self.scale, _DIGITS))}"
        shapes = {
            "line": x,
            "asinh": f"asinh({x})",
            "atanh": f"2 × atanh({_SHORT_OF_ONE} × {x})",
            "logit": f"ln({x} / (1 − {x}))",
        }
        return shapes[self.shape]


STRAIGHT = Link()


@dataclass(frozen=True)
class Calibration:
    """From a score to a risk, whose log odds are `intercept + slope * link(score)`."""

    intercept: float
    slope: float
    link: Link = STRAIGHT
    if_missing: float | None = None  # the risk of a patient who has no score

    @classmethod
    def learn(
        cls, score: Floats, outcomes: YesNo, held_out: Floats | None = None, link: Link = STRAIGHT
    ) -> Calibration:
        """Platt scaling. A model is too sure of the patients it was chosen on, so the slope is taken from
        `held_out` where given: scores that have been through their own fold's link.
        """
        weights, cases = outcomes.weights, outcomes.prevalence * outcomes.patients
        # Platt's softened targets keep the slope finite where the groups separate.
        targets = np.where(outcomes.ill, (cases + 1) / (cases + 2), 1 / (outcomes.patients - cases + 2))
        slope = max(logistic_line(link(score) if held_out is None else held_out, targets, weights)[1], LEAST_SLOPE)
        return cls.with_slope(slope, score, outcomes, link)

    @classmethod
    def with_slope(cls, slope: float, score: Floats, outcomes: YesNo, link: Link = STRAIGHT) -> Calibration:
        """The intercept makes the mean risk equal the prevalence."""
        weights, cases = outcomes.weights, outcomes.prevalence * outcomes.weights.sum()
        shift = slope * link(score)
        reach = np.abs(shift).max() + 30
        return cls(brentq(lambda a: weights @ expit(a + shift) - cases, -reach, reach, xtol=1e-9), slope, link)

    def risk(self, score: Floats) -> Floats:
        risk = expit(self.intercept + self.slope * self.link(score))
        return risk if self.if_missing is None else np.where(np.isnan(score), self.if_missing, risk)

    def adjusted(self, intercept: float, slope: float = 1.0) -> Calibration:
        """The calibration whose log odds are `intercept + slope * ` this one's."""
        if_missing = None if self.if_missing is None else float(expit(intercept + slope * logit(self.if_missing)))
        return replace(
            self, intercept=intercept + slope * self.intercept, slope=slope * self.slope, if_missing=if_missing
        )

    def equation(self, name: str) -> str:
        """The risk as it is worked by hand from the score called `name`."""
        slope, link = self.slope, self.link
        if link.shape == "line":  # one step fewer
            slope, link = slope / link.scale, replace(link, scale=1.0)
        intercept, slope = significant(self.intercept, _DIGITS), significant(slope, _DIGITS)
        return f"1 / (1 + exp(−({exact(intercept)} {signed(slope)} × {link.text(name)})))"


def logistic_line(x: Floats, targets: Floats, weights: Floats) -> tuple[float, float]:
    """Intercept and slope by Newton's method. It runs in every inner fold, where a library fit would dominate."""
    centre = weights @ x / weights.sum()
    design, line = np.array([np.ones_like(x), x - centre]), np.zeros(2)
    for _ in range(50):
        risk = expit(line @ design)
        curvature = (design * (weights * risk * (1 - risk))) @ design.T + 1e-9 * np.eye(2)
        step = np.linalg.solve(curvature, design @ (weights * (targets - risk)))
        line += step / max(1, np.abs(step @ design).mean() / 2)  # damped, so that it cannot overshoot
        if np.abs(step).max() < 1e-8:
            break
    return float(line[0] - line[1] * centre), float(line[1])


def calibration_line(risk: Floats, outcomes: YesNo) -> tuple[float, float]:
    """Calibration-in-the-large (0 is ideal) and slope (1 is ideal; lower means too sure). Repeats are averaged."""
    log_odds = log_odds_of(np.atleast_2d(risk))
    intercepts = [Calibration.with_slope(1.0, each, outcomes).intercept for each in log_odds]
    slopes = [logistic_line(each, outcomes.ill * 1.0, outcomes.weights)[1] for each in log_odds]
    return float(np.mean(intercepts)), float(np.mean(slopes))


def net_benefit(risk: Floats, outcomes: YesNo, thresholds: Floats) -> Floats:
    """Vickers and Elkin (2006): true positives less weighted false positives, per patient. Repeats are averaged."""
    treated = (TwoByTwo.of(risk >= threshold, outcomes) for threshold in thresholds)
    gained, lost = np.array([(table.tp, table.fp) for table in treated]).T
    return (gained - lost * thresholds / (1 - thresholds)) / outcomes.patients


def brier(risk: Floats, outcomes: YesNo) -> Estimate:
    """Several rows of `risk` are repeats, and are averaged."""
    errors = ((np.atleast_2d(risk) - outcomes.ill) ** 2).mean(axis=0)
    by_patient = np.bincount(outcomes.patient, outcomes.weights * errors)
    mean, margin = float(by_patient.mean()), float(Z95 * by_patient.std() / max(len(by_patient) - 1, 1) ** 0.5)
    return Estimate(mean, max(mean - margin, 0.0), min(mean + margin, 1.0))


def calibration_points(risk: Floats, outcomes: YesNo, fold: Ints | None = None) -> tuple[Floats, Floats, Floats]:
    """Mean risk, observed share and patients, in up to ten groups of rising risk. Repeats are averaged.

    Patients are ranked within their `fold`. Across folds, the models' own differences would sort alike patients.
    """
    risk = np.atleast_2d(risk)
    weights, ill = np.tile(outcomes.weights / len(risk), len(risk)), np.tile(outcomes.ill, len(risk))
    groups = int(np.clip(outcomes.patients // 25, 3, 10))
    model = np.zeros(risk.shape, int) if fold is None else fold + (fold.max() + 1) * np.arange(len(risk))[:, None]
    ranked = pd.Series(risk.ravel()).groupby(model.ravel())
    group = (groups * (ranked.rank() - 0.5) / ranked.transform("size")).to_numpy(int)
    patients, predicted, observed = (np.bincount(group, weights * part) for part in (1, risk.ravel(), ill))
    filled = patients > 0
    points = np.array([predicted[filled] / patients[filled], observed[filled] / patients[filled], patients[filled]])
    predicted, observed, patients = points[:, points[0].argsort()]
    return predicted, observed, patients


def log_odds_of(risk: Floats) -> Floats:
    return logit(risk.clip(1e-9, 1 - 1e-9))
