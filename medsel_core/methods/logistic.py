"""Ridge logistic regression on every measurement: the yardstick for the other methods."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from medsel_core.arrays import Bools, Floats
from medsel_core.data.design import Design
from medsel_core.data.sample import Sample
from medsel_core.methods.classifier import estimator
from medsel_core.methods.panel.formula import Formula, PanelPredictor
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.stats.calibration import Calibration
from medsel_core.validation.folds import inner_folds
from medsel_core.wording import plural

_LOOSENESS = np.logspace(-3.5, 1.5, 11)  # scikit-learn's C, from the strongest penalty


@dataclass(frozen=True)
class LogisticPredictor(PanelPredictor):
    @property
    def score_name(self) -> str:
        return "logistic score"

    def summary(self, labels: Labels) -> str:
        return (
            f"Logistic regression on {plural(len(self.features), 'measurement')}: "
            f"{self.cut.sentence('a score', labels)}"
        )


@estimator
class LogisticClassifier(ThresholdClassifier):
    """Ridge logistic regression on every measurement. The penalty is chosen by held-out log loss, inside `fit`.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    selected_features_ : list of str
        The columns that a patient must have measured.
    notes_ : list of str
        Cautions about this fit.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> LogisticClassifier().fit(X, 1 - benign).predict_proba(X).shape
    (569, 2)
    """

    predictor_type = LogisticPredictor

    def _learn(self, sample: Sample, seed: int) -> LogisticPredictor:
        design, outcomes = Design.learn(sample), sample.outcomes
        prepared = design.apply(sample.values)
        # A ridge fit lies in the span of the rows, so a wide table can be solved in that many dimensions.
        basis = np.linalg.qr(prepared.T)[0] if prepared.shape[1] > len(prepared) else None
        reduced = prepared if basis is None else prepared @ basis
        weights, _ = _solve(_ridge(_best_looseness(reduced, outcomes, seed)), reduced, outcomes.ill, outcomes.weights)
        weights = weights if basis is None else basis @ weights
        size = float((prepared @ weights).std()) or 1.0  # points of unit spread survive rounding at any penalty
        formula = Formula.of(sample.features, design, weights / size, np.zeros(len(weights)))
        score = formula(sample.values)
        calibration = Calibration.with_slope(size, score, outcomes)
        return LogisticPredictor(sample.features, calibration, self._cut(score, outcomes), formula)


def _ridge(looseness: float) -> LogisticRegression:
    return LogisticRegression(C=looseness, solver="newton-cholesky", warm_start=True)


def _solve(model: LogisticRegression, prepared: Floats, ill: Bools, weights: Floats) -> tuple[Floats, float]:
    """Slopes and intercept. Where the groups do not differ, the solver would warn and return its rounding error."""
    prevalence = np.average(ill, weights=weights)
    if np.allclose(weights * (ill - prevalence) @ prepared, 0):
        return np.zeros(prepared.shape[1]), logit(prevalence)
    model.fit(prepared, ill, sample_weight=weights)
    return model.coef_[0], model.intercept_[0]


def _best_looseness(prepared: Floats, outcomes: YesNo, seed: int) -> float:
    """Loosen the penalty step by step, each fit starting from the last, until held-out loss has clearly turned."""
    splits, ill, weights = inner_folds(outcomes, 3, seed), outcomes.ill, outcomes.weights
    if not splits:
        return 0.1
    models, losses = [_ridge(1.0) for _ in splits], []
    for looseness in _LOOSENESS:
        loss = 0.0
        for model, (train, test) in zip(models, splits, strict=True):
            model.C = looseness
            slopes, intercept = _solve(model, prepared[train], ill[train], weights[train])
            log_odds = prepared[test] @ slopes + intercept
            loss += weights[test] @ np.logaddexp(0, np.where(ill[test], -log_odds, log_odds))
        losses.append(loss)
        if len(losses) - np.argmin(losses) > 2:
            break
    return float(_LOOSENESS[np.argmin(losses)])
