"""The statsmodels model for each type of outcome. A new type adds one class, and its entry in `_BY_OUTCOME`."""

from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata

from medsel_core.arrays import Floats, Ints
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.timed import CENSORED, EVENT, Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.cox import RiskSets

_NUDGE = 1e-5


class Likelihood:
    """Of standardised columns `x`. Without `weights`, every row counts once."""

    name: ClassVar[str]
    ratio: ClassVar[str] = "odds ratio"
    model: Any
    start: Floats
    slopes: Ints  # equations by columns: where each slope lies among the parameters

    def __init__(self, x: Floats, outcome: Any, weights: Floats | None = None) -> None:
        raise NotImplementedError

    @staticmethod
    def events(outcome: Any) -> int:
        """The patients who limit how many parameters can be estimated."""
        return min(outcome.counts)

    @staticmethod
    def for_imputing(outcome: Any) -> Floats:
        """The outcome as columns of an imputation model."""
        return np.eye(outcome.classes)[outcome.truth][:, 1:]

    def value(self, parameters: Floats) -> float:
        return float(self.model.loglike(parameters))

    def gradient(self, parameters: Floats) -> Floats:
        return self.model.score(parameters)

    def information(self, parameters: Floats) -> Floats:
        return -self.model.hessian(parameters)

    def row_gradients(self, parameters: Floats) -> Floats:
        return self.model.score_obs(parameters)

    def penalty(self, parameters: Floats) -> float:
        """Firth's (1993)."""
        return float(np.linalg.slogdet(self.information(parameters))[1] / 2)

    def penalty_gradient(self, parameters: Floats) -> Floats:
        nudges = _NUDGE * np.eye(len(parameters))
        return np.array([self.penalty(parameters + by) - self.penalty(parameters - by) for by in nudges]) / (2 * _NUDGE)


class Logistic(Likelihood):
    name = "Logistic regression"

    def __init__(self, x: Floats, outcome: YesNo, weights: Floats | None = None) -> None:
        from statsmodels.genmod.families import Binomial
        from statsmodels.genmod.generalized_linear_model import GLM

        design = np.column_stack([np.ones(len(x)), x])
        self.model = GLM(outcome.ill * 1.0, design, Binomial(), var_weights=weights, hasconst=True)
        self.start = np.zeros(design.shape[1])
        self.slopes = np.arange(1, design.shape[1])[None]

    def information(self, parameters: Floats) -> Floats:
        return -self.model.hessian(parameters, scale=1.0, observed=False)

    def penalty_gradient(self, parameters: Floats) -> Floats:
        design = self.model.exog
        risk = expit(design @ parameters)
        spread = (design @ np.linalg.inv(self.information(parameters)) * design).sum(axis=1)
        leverage = self.model.var_weights * risk * (1 - risk) * spread
        return (leverage * (0.5 - risk)) @ design


class Cox(Likelihood):
    """With Efron's ties. A competing event ends follow-up, which makes the hazard cause-specific.

    The fit runs on the compiled sums that the searches use; statsmodels gives the residuals.
    """

    name = "Cox regression"
    ratio = "hazard ratio"

    def __init__(self, x: Floats, outcome: Timed, weights: Floats | None = None) -> None:
        self._x, self._sets = x, replace(RiskSets.of(outcome), weights=np.ones(len(x)) if weights is None else weights)
        self.start = np.zeros(x.shape[1])
        self.slopes = np.arange(x.shape[1])[None]

    @cached_property
    def model(self) -> Any:  # type: ignore[override]
        from statsmodels.duration.hazard_regression import PHReg

        return PHReg(self._sets.time, self._x, self._sets.is_event * 1, ties="efron")

    @staticmethod
    def events(outcome: Timed) -> int:
        return len(np.unique(outcome.patient[outcome.event == EVENT]))

    @staticmethod
    def for_imputing(outcome: Timed) -> Floats:
        """Each kind of event, and its cumulative hazard at the patient's time (White and Royston, 2009)."""
        at_risk = len(outcome.time) + 1 - rankdata(outcome.time, "min")
        position = np.unique(outcome.time, return_inverse=True)[1]
        kinds = [outcome.event == kind for kind in np.unique(outcome.event) if kind != CENSORED]
        hazards = [np.bincount(position, had / at_risk).cumsum()[position] for had in kinds]
        return np.column_stack([*kinds, *hazards])

    def value(self, parameters: Floats) -> float:
        return self._sets.log_likelihood(self._x @ parameters)

    def gradient(self, parameters: Floats) -> Floats:
        return self._sets.derivatives(self._x, self._x @ parameters)[1]

    def information(self, parameters: Floats) -> Floats:
        return self._sets.derivatives(self._x, self._x @ parameters)[2]

    def row_gradients(self, parameters: Floats) -> Floats:
        return np.nan_to_num(self.model.score_residuals(parameters))


_BY_OUTCOME: dict[type[Outcome], type[Likelihood]] = {YesNo: Logistic, Timed: Cox}


def likelihood_for(outcome: Outcome) -> type[Likelihood]:
    return next(_BY_OUTCOME[kind] for kind in type(outcome).__mro__ if kind in _BY_OUTCOME)
