"""Ridge Cox regression on every measurement: the yardstick where the outcome is timed."""

from dataclasses import dataclass, replace

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.design import Design
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.cut import Cut
from medsel_core.methods.estimator import estimator
from medsel_core.methods.panel.formula import Formula, PanelPredictor
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.outcomes.outcome import UNKNOWN, Labels
from medsel_core.outcomes.timed import COMPETING, EVENT, Timed
from medsel_core.stats.calibration import Calibration, Link
from medsel_core.stats.cox import RiskSets
from medsel_core.stats.regression.ridge import best_penalty, row_span
from medsel_core.validation.folds import inner_folds
from medsel_core.wording import exact, listing, plural, significant

_RIDGES = np.logspace(3.5, -1, 10)  # from the strongest
_PERIODS = 10  # into which the time to the horizon is cut where another event competes
_AS_IT_IS = Calibration(0.0, 1.0, Link("logit"))


@dataclass(frozen=True)
class Cause:
    """In each period, a patient's hazard is the baseline's times exp(`formula` × `size`)."""

    formula: Formula
    size: float
    baseline: tuple[float, ...]

    def hazards(self, values: Floats) -> Floats:
        """Rows by periods."""
        return np.outer(np.exp((self.size * self.formula(values)).clip(-50, 50)), self.baseline)


@dataclass(frozen=True)
class CoxPredictor(PanelPredictor):
    """Its score is the risk by the horizon. `formula` is that of the event, which stands first among the causes."""

    causes: tuple[Cause, ...]

    @property
    def score_name(self) -> str:
        return "Cox risk"

    def score(self, values: Floats) -> Floats:
        hazards = [cause.hazards(values) for cause in self.causes]
        total = np.sum(hazards, axis=0)
        still_free = np.exp(total - total.cumsum(axis=1))
        own_share = hazards[0] / np.maximum(total, 1e-300)
        return (still_free * -np.expm1(-total) * own_share).sum(axis=1)

    def summary(self, labels: Labels) -> str:
        name = "Cause-specific Cox regression" if len(self.causes) > 1 else "Cox regression"
        return f"{name} on {plural(len(self.features), 'measurement')}: {self.cut.sentence('a risk', labels)}"

    def score_lines(self, labels: Labels) -> list[str]:
        lines = []
        for name, cause in zip(("event", "competing"), self.causes, strict=False):
            baseline = listing(map(exact, cause.baseline), most=_PERIODS, last="or")
            lines += cause.formula.lines(f"{name} score", self.features)
            lines.append(f"{name} hazard = exp({exact(cause.size)} × {name} score) × {baseline}")
        if len(self.causes) == 1:
            return [*lines, f"{self.score_name} = 1 − exp(−event hazard)"]
        return [
            *lines,
            f"The hazards are cause-specific, for each of {_PERIODS} periods in turn; total is the sum of the two.",
            f"{self.score_name} = the sum over the periods of exp(−all earlier totals) × (1 − exp(−total)) × "
            "event hazard / total",
        ]

    def risk_lines(self, labels: Labels) -> list[str]:
        if self.calibration == _AS_IT_IS:
            return [f"Risk of {labels.ill} = {self.score_name}"]
        return super().risk_lines(labels)


@estimator
class CoxClassifier(ThresholdClassifier):
    """Ridge Cox regression on every measurement, for a timed outcome. The penalty is chosen inside `fit`.

    With a competing event there is a cause-specific model for each, and the risk is the cumulative incidence.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(200, 2))
    >>> y = np.rec.fromarrays([rng.random(200) < 0.7, rng.exponential(np.exp(-X[:, 0]))], names="event,time")
    >>> CoxClassifier(horizon=1).fit(X, y).predict([[2, 0], [-2, 0]]).tolist()
    [True, False]
    """

    predictor_type = CoxPredictor
    learns_from_follow_up = True

    def _learn(self, sample: Sample, seed: int) -> CoxPredictor:
        outcomes = sample.outcomes
        if not isinstance(outcomes, Timed):
            raise InputError("Cox regression needs follow-up times and a horizon; without them, use logistic.")
        kinds = (EVENT, COMPETING) if outcomes.has_competing else (EVENT,)
        ends = np.array([outcomes.horizon])
        if outcomes.has_competing:  # each period holds as many events, wherever in time they crowd
            ended = outcomes.time[(outcomes.event > 0) & (outcomes.time <= outcomes.horizon)]
            ends = np.append(np.quantile(ended, np.arange(1, _PERIODS) / _PERIODS) if len(ended) else [], ends)
        design = Design.learn(replace(sample, outcomes=outcomes.unweighted))
        causes = tuple(_cause(sample, outcomes, design, kind, ends, seed) for kind in kinds)
        uncut = CoxPredictor(sample.features, _AS_IT_IS, Cut(None), causes[0].formula, causes)
        known = outcomes.truth != UNKNOWN
        return replace(uncut, cut=self._cut(uncut.score(sample.values[known]), outcomes.weighed(known)))


def _cause(sample: Sample, outcomes: Timed, design: Design, kind: int, ends: Floats, seed: int) -> Cause:
    prepared, risk_sets = design.apply(sample.values), RiskSets.of(outcomes, kind)
    basis = row_span(prepared)
    reduced = prepared if basis is None else prepared @ basis
    slopes = risk_sets.fit(reduced, _best_ridge(reduced, outcomes, kind, seed), within=1e-3)
    slopes = slopes if basis is None else basis @ slopes
    size = significant(float((prepared @ slopes).std()), 4) or 1.0  # points of unit spread survive rounding
    formula = Formula.of(sample.features, design, slopes / size, np.zeros(len(slopes)))
    baseline = np.diff(risk_sets.baseline(size * formula(sample.values), ends), prepend=0)
    return Cause(formula, size, tuple(significant(hazard, 4) for hazard in baseline))


def _best_ridge(prepared: Floats, outcomes: Timed, kind: int, seed: int) -> float:
    folds = [
        [(prepared[rows], RiskSets.of(outcomes.take(rows), kind)) for rows in split]
        for split in inner_folds(outcomes, 3, seed)
    ]
    if not folds:
        return 10.0
    slopes = np.zeros((len(folds), prepared.shape[1]))

    def held_out_loss(ridge: float) -> float:
        loss = 0.0
        for k, ((train, seen), (test, unseen)) in enumerate(folds):
            slopes[k] = seen.fit(train, ridge, slopes[k], within=0.05)
            loss -= unseen.log_likelihood(test @ slopes[k])
        return loss

    return best_penalty(_RIDGES, held_out_loss)
