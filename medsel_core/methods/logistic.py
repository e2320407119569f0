"""Ridge logistic regression on every measurement: the yardstick for the other methods."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from medsel_core.arrays import Bools, Floats
from medsel_core.data.design import Design
from medsel_core.data.sample import Sample
from medsel_core.methods.estimator import estimator
from medsel_core.methods.panel.formula import Formula, PanelPredictor
from medsel_core.methods.panel.several import ClassFormulas, GradeFormula, ridge_on_all
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.stats.calibration import Calibration
from medsel_core.stats.regression.ridge import best_penalty, ridge_logistic, row_span
from medsel_core.validation.folds import inner_folds
from medsel_core.validation.optimism import is_large, shrinkage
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
    {attributes}

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> LogisticClassifier().fit(X, 1 - benign).predict_proba(X).shape
    (569, 2)
    """

    predictor_type = LogisticPredictor
    several_types = (ClassFormulas, GradeFormula)

    def _learn_classes(self, sample: Sample[Classes], seed: int) -> ClassFormulas | GradeFormula:
        return ridge_on_all(sample).predictor(None)

    def _learn(self, sample: Sample, seed: int) -> LogisticPredictor:
        design, outcomes = Design.learn(sample), sample.outcomes
        prepared = design.apply(sample.values)
        basis = row_span(prepared)
        reduced = prepared if basis is None else prepared @ basis
        columns = np.vstack([np.ones(len(reduced)), reduced.T])
        weights = _ridge_fit(columns, sample, seed)[1:]
        weights = weights if basis is None else basis @ weights
        size = float((prepared @ weights).std()) or 1.0  # points of unit spread survive rounding at any penalty
        formula = Formula.of(sample.features, design, weights / size, np.zeros(len(weights)))
        score = formula(sample.values)
        calibration = Calibration.with_slope(size, score, outcomes)
        return LogisticPredictor(sample.features, calibration, self._cut(score, outcomes), formula)


def _ridge_fit(columns: Floats, sample: Sample, seed: int) -> Floats:
    """A large study with a clear signal need not tune the penalty: it shrinks the loosest fit."""
    outcomes = sample.outcomes
    if is_large(outcomes):
        slopes = _solve(columns, outcomes.ill, outcomes.weights, _LOOSENESS[-1])
        kept = shrinkage(slopes @ columns, sample)
        if kept:
            return kept * slopes
    return _solve(columns, outcomes.ill, outcomes.weights, _best_looseness(columns, outcomes, seed))


def _solve(columns: Floats, ill: Bools, weights: Floats, looseness: float, start: Floats | None = None) -> Floats:
    """The intercept, whose column is the first, and the slopes."""
    penalties = np.append(0, np.full(len(columns) - 1, 1 / looseness))
    if start is None:
        start = np.append(logit(np.average(ill, weights=weights)), np.zeros(len(columns) - 1))
    if np.allclose(columns @ (weights * (ill - np.average(ill, weights=weights))), 0):
        return start  # the groups do not differ, and a slope would be rounding error
    return ridge_logistic(columns, ill, weights, penalties, start)


def _best_looseness(columns: Floats, outcomes: YesNo, seed: int) -> float:
    folds = [
        [(columns.take(rows, axis=1), outcomes.ill[rows], outcomes.weights[rows]) for rows in split]
        for split in inner_folds(outcomes, 3, seed)
    ]
    if not folds:
        return 0.1
    slopes: dict[int, Floats] = {}

    def held_out_loss(looseness: float) -> float:
        loss = 0.0
        for k, (train, (unseen, ill, weights)) in enumerate(folds):
            slopes[k] = _solve(*train, looseness, slopes.get(k))
            log_odds = slopes[k] @ unseen
            loss += weights @ np.logaddexp(0, np.where(ill, -log_odds, log_odds))
        return loss

    return best_penalty(_LOOSENESS, held_out_loss)
