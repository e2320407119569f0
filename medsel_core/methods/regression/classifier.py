"""The regression of named terms, as a model to validate, save and use."""

from dataclasses import replace
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.features import Feature
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.cut import Cut
from medsel_core.methods.estimator import estimator
from medsel_core.methods.regression.predictor import Part, RegressionPredictor, summed
from medsel_core.methods.regression.several import ClassRegression, GradeRegression
from medsel_core.methods.regression.terms import Term, blocks_of, learn_terms, places_of
from medsel_core.methods.several.cuts import TWICE_AS_LIKELY, Bands, Leader
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.timed import Timed
from medsel_core.settings import setting
from medsel_core.stats.calibration import Calibration
from medsel_core.stats.classes.calibration import Cumulative, Softmax
from medsel_core.stats.regression.fitting import fit
from medsel_core.wording import listing, plural, significant

_DIGITS = 8  # of the printed equation, which is the model


@estimator
class RegressionClassifier(ThresholdClassifier):
    """Logistic, Cox, ordered or multinomial regression on terms that you name, with no penalty but Firth's.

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
    >>> RegressionClassifier(terms=("log(mean area)", "mean texture")).fit(X, 1 - benign).selected_features_
    ['mean area', 'mean texture']
    """

    predictor_type = RegressionPredictor
    several_types = (ClassRegression, GradeRegression)
    learns_from_follow_up = True

    terms: tuple[str, ...] = setting(
        (),
        "Terms",
        "Each is a column, or log, log2, log10, spline, factor or trend of one; with none named, every column is used.",
        by_hand=True,
    )

    def _fit(self, sample: Sample[Any]) -> tuple[tuple[Feature, ...], list[float], list[tuple[Part, ...]]]:
        """The features, the intercepts, and the parts of each equation."""
        terms = learn_terms(self.terms or [feature.name for feature in sample.features], sample)
        outcomes, blocks = sample.outcomes, blocks_of(terms, sample)
        weights = outcomes.who.shares if isinstance(outcomes, Timed) else outcomes.weights
        typical = [_mean(block, weights) for block in blocks]
        x = np.hstack([np.where(np.isnan(block), mean, block) for block, mean in zip(blocks, typical, strict=True)])
        if x.shape[1] >= outcomes.patients:
            raise InputError(
                f"{plural(outcomes.patients, 'patient')} cannot give {x.shape[1]:,} slopes; name fewer terms."
            )
        if outcomes.classes > 2 and not outcomes.has_every_class():
            raise InputError("A class has too few patients for a regression; join it to another, or leave it out.")
        fitted = fit(x, outcomes, weights)
        places = places_of(terms)
        equations = [
            tuple(map(_part, terms, (slopes[own] for own in places), typical, strict=True)) for slopes in fitted.slopes
        ]
        separating = [term.text for term, own in zip(terms, places, strict=True) if fitted.separating[own].any()]
        if separating:
            self.notes_.append(f"The groups are separated by {listing(separating)}, so Firth's penalty was used.")
        intercepts = [significant(each, _DIGITS) for each in fitted.intercepts]
        return tuple(term.feature for term in terms), intercepts, equations

    def _learn_classes(self, sample: Sample[Classes], seed: int) -> ClassRegression:
        features, intercepts, equations = self._fit(sample)
        risks, cut = Softmax((0.0,) * sample.outcomes.classes), Leader.by(TWICE_AS_LIKELY, sample.outcomes)
        return ClassRegression(features, risks, cut, tuple(intercepts), tuple(equations))

    def _learn_grades(self, sample: Sample[Classes], seed: int) -> GradeRegression:
        features, intercepts, [parts] = self._fit(sample)
        risks = Cumulative(tuple(Calibration(each, 1.0) for each in intercepts))
        bands = Bands.learn(summed(0.0, parts, sample.values_for(features)), sample.outcomes)
        return GradeRegression(features, risks, bands, parts)

    def _learn(self, sample: Sample, seed: int) -> RegressionPredictor:
        if isinstance(sample.outcomes, Timed) and sample.outcomes.has_competing:
            # One cause's hazard does not rank patients by risk: age may raise it, and yet death comes first.
            sample = sample.weighed(sample.outcomes.stands_for > 0)
        features, [intercept], [parts] = self._fit(sample)
        uncut = RegressionPredictor(features, Calibration(0.0, 1.0), Cut(None), intercept, parts)
        answered = sample.answered()
        score = uncut.score(answered.values_for(features))
        if isinstance(sample.outcomes, Timed):  # a log hazard, which the risk by the horizon has yet to be learned from
            uncut = replace(uncut, calibration=Calibration.learn(score, answered.outcomes))
        return replace(uncut, cut=self._cut(score, answered.outcomes))


def _mean(block: Floats, weights: Floats) -> Floats:
    known = ~np.isnan(block).any(axis=1)
    if not known.any():
        return np.zeros(block.shape[1])
    mean = np.average(block[known], axis=0, weights=weights[known])
    return mean.clip(block[known].min(axis=0), block[known].max(axis=0))  # so that a constant stays one


def _part(term: Term, slopes: Floats, typical: Floats) -> Part:
    rounded = tuple(significant(slope, _DIGITS) for slope in slopes)
    return Part(term, rounded, significant(typical @ np.array(rounded), _DIGITS))
