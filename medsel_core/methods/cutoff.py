"""One marker, one cut-off and a risk zone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.special import logit

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.cut import Cut, Limits, answer_names, printable
from medsel_core.methods.estimator import estimator
from medsel_core.methods.marker_grades import GradeMarker
from medsel_core.methods.markers import Marker, all_markers, marker_link, marker_values
from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.yes_no import Labels
from medsel_core.settings import setting
from medsel_core.stats.calibration import Calibration, log_odds_of
from medsel_core.stats.diagnostic import ILL, WELL
from medsel_core.validation.folds import held_out_scores
from medsel_core.validation.optimism import shrinkage
from medsel_core.wording import exact, listing, percent

DIRECTIONS = {"auto": "From the data", "higher": "Higher is worse", "lower": "Lower is worse"}
_NUMBER_BONUS = 0.03  # of AUC


@dataclass(frozen=True)
class CutoffPredictor(Predictor):
    level: int | None

    @property
    def score_name(self) -> str:
        return self.features[0].name

    @property
    def has_scale(self) -> bool:
        return self.features[0].levels is None and super().has_scale

    def score(self, values: Floats) -> Floats:
        return marker_values(values[:, 0], self.level)

    def with_limits(self, limits: Limits) -> Self:
        if self.features[0].levels is not None:
            raise InputError(f"{self.score_name} is a category, so it takes no cut-off or zone; name a number.")
        return super().with_limits(limits)

    def ranges(self) -> dict[int, str]:
        if self.level is None or self.cut.cutoff is None:
            return self.cut.ranges(self.score_name)
        others = list(self.features[0].levels or ())
        level = others.pop(self.level)
        present, absent = (f"{self.score_name} is {listing(each, 30, 'or')}" for each in ([level], others))
        return {ILL: present, WELL: absent} if self.cut.higher_is_worse else {ILL: absent, WELL: present}

    def summary(self, labels: Labels) -> str:
        if self.cut.cutoff is None:
            return f"There is no useful cut-off: {self.score_name} does not vary."
        if self.level is None:
            return self.cut.sentence(self.score_name, labels)
        return f"The finding “{self.ranges()[ILL]}” points to {labels.ill}."

    def score_lines(self, labels: Labels) -> list[str]:
        return []

    def risk_lines(self, labels: Labels) -> list[str]:
        levels = self.features[0].levels
        if levels is None:
            return super().risk_lines(labels)
        *risks, missing = map(percent, self.risk(self.score(np.append(np.arange(len(levels)), np.nan)[:, None])))
        table = "; ".join(
            f"{risk} if {listing((level for level, own in zip(levels, risks, strict=True) if own == risk), 30, 'or')}"
            for risk in dict.fromkeys(risks)
        )
        return [f"Risk of {labels.ill}: {table}  [{missing} if missing]"]

    def cut_lines(self, labels: Labels) -> list[str]:
        if self.level is None:
            return self.cut.lines(self.score_name, labels)
        lines = [f"IF {values} THEN {answer_names(labels)[answer]}" for answer, values in self.ranges().items()]
        return [*lines, "Anything else is undecided"]

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        if np.isnan(row[0]):
            return [Reason(f"{self.score_name} is missing")]
        where = self.ranges()[int(self.assess(row[None]).verdict[0])]
        return [Reason(where if self.features[0].levels else f"{exact(row[0])} lies in the range {where}")]


@estimator
class CutoffClassifier(ThresholdClassifier):
    """A cut-off and risk zone on one marker, which `fit` picks unless it is told.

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
    >>> CutoffClassifier().fit(X, 1 - benign).selected_features_
    ['worst perimeter']
    """

    predictor_type = CutoffPredictor
    several_types = (GradeMarker,)

    marker: str | None = setting(
        None, "Marker", "The column to cut; if none is named, the one with the best AUC.", columns=True, by_hand=True
    )
    direction: str = setting(
        "auto", "Direction", "Whether high or low values point to the outcome.", choices=DIRECTIONS
    )

    def _learn(self, sample: Sample, seed: int) -> CutoffPredictor:
        if self.marker is not None:
            sample = sample.select(sample.positions([self.marker]))
        elif len(sample.features) > 1 and self._own_limits:
            raise InputError("Your own cut-off or zone belongs to one marker; name that marker too.")
        marker = self._best(sample)
        x = marker.values(sample)
        known = ~np.isnan(x)
        outcomes = sample.outcomes.take(known)
        feature, values = sample.features[marker.position], np.unique(x[known])
        scale = feature.levels if feature.levels and feature.ordered else ()
        if not outcomes.has_both or len(values) < 2:
            cut = Cut(None, None, marker.higher_is_worse)
        elif len(values) > 2:
            cut = self._cut(x[known], outcomes, marker.higher_is_worse, scale)
        else:  # a finding is there or not, and has no zone
            cut = Cut(printable(values.mean(), values), None, marker.higher_is_worse, levels=scale)
            if not (values % 1).any():
                cut = cut.in_whole_numbers(*values)
        curve = _risk_curve(marker, sample)
        if len(sample.features) > 1 and outcomes.has_both:
            curve = self._tempered(curve, x, sample, seed)
        return CutoffPredictor((feature,), curve, cut, marker.level)

    def _learn_grades(self, sample: Sample[Classes], seed: int) -> GradeMarker:
        def scorer(seen: Sample[Classes]) -> Callable[[Floats], Floats]:
            marker = self._best(seen)
            link = marker_link(marker.values(seen), seen.outcomes.weights, marker.higher_is_worse)
            return lambda values: link(marker_values(values[:, marker.position], marker.level))

        if self.marker is not None:
            sample = sample.select(sample.positions([self.marker]))
        held_out = held_out_scores(scorer, sample, folds=3, seed=seed) if len(sample.features) > 1 else None
        return GradeMarker.learn(self._best(sample), sample, held_out)

    def _best(self, sample: Sample[Any]) -> Marker:
        """A number that is nearly as good wins over a category, since only a number has a cut-off to offer."""
        nothing = Marker(0, None, 0.5, True, 0.0)
        return max(
            all_markers(sample, self.direction),
            key=lambda m: m.merit + _NUMBER_BONUS * (m.level is None),
            default=nothing,
        )

    def _tempered(self, curve: Calibration, x: Floats, sample: Sample, seed: int) -> Calibration:
        """The best of many markers looks better than it is, so take the slope from patients it was not picked on."""
        kept = shrinkage(curve.risk(x), sample)
        if not kept:
            held_out = held_out_scores(self._log_odds, sample, folds=3, seed=seed)
            if held_out is None:
                return curve
            kept = min(Calibration.learn(held_out, sample.outcomes).slope, 1.0)
        known = ~np.isnan(x)
        outcomes = sample.outcomes.take(known)
        tempered = Calibration.with_slope(kept * curve.slope, x[known], outcomes, curve.link)
        return replace(tempered, if_missing=curve.if_missing)

    def _log_odds(self, sample: Sample) -> Callable[[Floats], Floats]:
        marker = self._best(sample)
        return partial(_log_odds, _risk_curve(marker, sample), marker)


def _log_odds(curve: Calibration, marker: Marker, values: Floats) -> Floats:
    return log_odds_of(curve.risk(marker_values(values[:, marker.position], marker.level)))


def _risk_curve(marker: Marker, sample: Sample) -> Calibration:
    x, prevalence = marker.values(sample), sample.outcomes.prevalence
    known = ~np.isnan(x)
    x, outcomes = x[known], sample.outcomes.take(known)
    if not outcomes.has_both:
        return Calibration(float(logit(prevalence)), 0.0, if_missing=prevalence)
    link = marker_link(x, outcomes.weights, marker.higher_is_worse)
    return replace(Calibration.learn(x, outcomes, link=link), if_missing=prevalence)
