"""The likelihood for each type of outcome. A new type adds one class, and its entry in `_BY_OUTCOME`."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit, log_softmax, logit
from scipy.stats import rankdata

from medsel_core.arrays import Floats, Ints
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.timed import CENSORED, EVENT, Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.cox import RiskSets
from medsel_core.stats.regression.efron import Events

_NUDGE = 1e-5


class Likelihood:
    """Of standardised columns `x`. Without `weights`, every row counts once."""

    name: ClassVar[str]
    ratio: ClassVar[str] = "odds ratio"
    proportional: ClassVar[str] = ""  # what it takes to be so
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
    """With Efron's ties. A competing event ends follow-up, which makes the hazard cause-specific."""

    name = "Cox regression"
    ratio = "hazard ratio"
    proportional = "hazards"

    def __init__(self, x: Floats, outcome: Timed, weights: Floats | None = None) -> None:
        self._x, self._sets = x, replace(RiskSets.of(outcome), weights=np.ones(len(x)) if weights is None else weights)
        self._outcome, self.start = outcome, np.zeros(x.shape[1])
        self.slopes = np.arange(x.shape[1])[None]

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
        return Events(self._x, self._x @ parameters, self._outcome).row_gradients()


class Multinomial(Likelihood):
    """Each class against the first. statsmodels' model takes no weights, and overflows at a marker's far values."""

    name = "Multinomial logistic regression"

    def __init__(self, x: Floats, outcome: Classes, weights: Floats | None = None) -> None:
        self._design = np.column_stack([np.ones(len(x)), x])
        self._weights = np.ones(len(x)) if weights is None else weights
        self._members = outcome.members
        self.start = np.zeros((outcome.classes - 1) * self._design.shape[1])
        self.slopes = np.arange(len(self.start)).reshape(outcome.classes - 1, -1)[:, 1:]

    def value(self, parameters: Floats) -> float:
        return float(self._weights @ (self._members * self._log_risks(parameters)).sum(axis=0))

    def gradient(self, parameters: Floats) -> Floats:
        return self._weights @ self.row_gradients(parameters)

    def row_gradients(self, parameters: Floats) -> Floats:
        residuals: Floats = (self._members - np.exp(self._log_risks(parameters)))[1:]
        return np.hstack([each[:, None] * self._design for each in residuals])

    def information(self, parameters: Floats) -> Floats:
        blocks = self._design.T * self._spread(parameters)[1][:, :, None] @ self._design
        return blocks.transpose(0, 2, 1, 3).reshape(len(parameters), -1)

    def penalty_gradient(self, parameters: Floats) -> Floats:
        risks, spread = self._spread(parameters)
        inverse = np.linalg.inv(self.information(parameters)).reshape(2 * (len(risks), self._design.shape[1]))
        of_scores = (self._design @ inverse.transpose(0, 2, 1, 3) * self._design).sum(axis=3)
        leverage = np.einsum("jjn->jn", of_scores) - 2 * (of_scores * risks).sum(axis=1)
        return ((spread * leverage).sum(axis=1) @ self._design).ravel() / 2

    def _log_risks(self, parameters: Floats) -> Floats:
        scores = parameters.reshape(len(self.slopes), -1) @ self._design.T
        return log_softmax(np.vstack([np.zeros(len(self._design)), scores]), axis=0)

    def _spread(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Of the classes but the first: their risks by rows, and each row's weighted covariance."""
        risks = np.exp(self._log_risks(parameters))[1:]
        return risks, self._weights * risks[:, None] * (np.eye(len(risks))[..., None] - risks)


class ProportionalOdds(Likelihood):
    """The slopes, and then an intercept for each grade but the first "or more".

    statsmodels' model gives the likelihood. Its derivatives are numerical, too rough for Firth's penalty.
    """

    name = "Ordered (proportional-odds) logistic regression"
    proportional = "odds"

    def __init__(self, x: Floats, outcome: Classes, weights: Floats | None = None) -> None:
        from statsmodels.miscmodels.ordinal_model import OrderedModel

        self._weights, self._truth = np.ones(len(x)) if weights is None else weights, outcome.truth
        self.model = OrderedModel(outcome.truth, x if x.size else None, distr="logit", hasconst=False)
        or_more = 1 - np.bincount(outcome.truth, self._weights).cumsum()[:-1] / self._weights.sum()
        self.start = np.append(np.zeros(x.shape[1]), logit(or_more))
        self.slopes = np.arange(x.shape[1])[None]
        # For each row, the columns of the log odds of its own grade or more, and of the next or more.
        cuts = np.eye(outcome.classes + 1)[:, 1:-1]
        self._own, self._next = (np.hstack([x, cuts[outcome.truth + step]]) for step in (0, 1))

    @staticmethod
    def events(outcome: Classes) -> int:
        """All cuts share the slopes, so the most even one counts. A grade that is absent has no intercept."""
        return max(min(cut.counts) for cut in outcome.contrasts) if all(outcome.counts) else 0

    def value(self, parameters: Floats) -> float:
        slopes, intercepts = np.split(parameters, [self.slopes.size])
        thresholds = self.model.transform_reverse_threshold_params(np.append(-intercepts, np.inf))
        return float(self._weights @ self.model.loglikeobs(np.append(slopes, thresholds)))

    def gradient(self, parameters: Floats) -> Floats:
        return self._weights @ self.row_gradients(parameters)

    def row_gradients(self, parameters: Floats) -> Floats:
        own, after, risk = self._risks(parameters)
        return ((self._own.T * own * (1 - own) - self._next.T * after * (1 - after)) / risk).T

    def information(self, parameters: Floats) -> Floats:
        *or_more, risk = self._risks(parameters)
        own, after = (self._weights * each * (1 - each) * (1 - 2 * each) / risk for each in or_more)
        rows = self.row_gradients(parameters)
        return rows.T * self._weights @ rows - self._own.T * own @ self._own + self._next.T * after @ self._next

    def _risks(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        """Of each row's own grade or more, of the next or more, and of its own."""
        own = np.where(self._truth > 0, expit(self._own @ parameters), 1)
        after = np.where(self._truth < self._truth.max(), expit(self._next @ parameters), 0)
        return own, after, (own - after).clip(1e-300)


_BY_OUTCOME: dict[type[Outcome], type[Likelihood]] = {YesNo: Logistic, Timed: Cox, Classes: Multinomial}


def likelihood_for(outcome: Outcome) -> type[Likelihood]:
    if outcome.form == "grades":
        return ProportionalOdds
    return next(_BY_OUTCOME[kind] for kind in type(outcome).__mro__ if kind in _BY_OUTCOME)
