"""Fit a method to a cohort, then validate it. Screen, JSON and report all read the same result."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

from medsel_core.data.cohort.building import Cohort
from medsel_core.data.cohort.exclusions import doubt_about
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.classifier import Classifier
from medsel_core.methods.cut import Limits
from medsel_core.methods.predictor import Predictor
from medsel_core.progress import raise_if_stopped, side_by_side, stop_requested
from medsel_core.settings import declared, resolve
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.validation.class_performance import performance_of
from medsel_core.validation.crossvalidation import Validation, cross_validate, rejudged
from medsel_core.validation.performance import Performance
from medsel_core.wording import listing, percent
from medsel_core.workflows.catalogue import Method
from medsel_core.workflows.odd_answers import odd_answers

_STEADY = 0.8


@dataclass(frozen=True, eq=False)
class Result:
    method: Method
    cohort: Cohort
    settings: Mapping[str, Any]
    seed: int
    model: Classifier
    apparent: Performance  # on the patients that the model was made from
    was_stopped: bool  # the model is the best found before Stop
    validation: Validation[Predictor] | None = None
    moved_from: Result | None = None  # the result whose limits were moved to give this one

    @property
    def limits(self) -> Limits:
        """Those that the user set."""
        return Limits(*(self.settings[limit.name] for limit in fields(Limits)))

    @property
    def predictor(self) -> Predictor:
        return self.model.predictor_

    @property
    def validated(self) -> Performance | None:
        return self.validation.performance if self.validation else None

    @cached_property
    def validated_risks(self) -> tuple[RiskAccuracy, ...]:
        """The held-out calibration, for each of the outcome's questions."""
        if self.moved_from and self.moved_from.validation:  # limits move no risk
            return self.moved_from.validated_risks
        return RiskAccuracy.of_each(self.validated.assessment.risk, self.cohort.outcomes) if self.validated else ()

    @property
    def set_by_hand(self) -> list[str]:
        """Labels of the choices that the user made, and that validation therefore could not repeat."""
        settings = declared(self.method.estimator).values()
        return [s.label for s in settings if s.by_hand and self.settings[s.name] != s.default]

    @cached_property
    def cautions(self) -> tuple[str, ...]:
        names = self.model.selected_features_
        notes = [*self.cohort.doubts(names), *self.model.notes_]
        share = self.selection_shares().get(names[0], 0) if self.validation and len(names) == 1 else 1
        if share < _STEADY:
            notes.append(
                f"{names[0]} was chosen in {percent(share)} of the folds, so the validated figures are those of "
                "picking the best measurement, whichever it is."
            )
        if self.cohort.outcomes.form == "yes_no":
            notes += odd_answers(self.apparent.answers, self.cohort.labels)
        if self.was_stopped:
            notes.append("The search was stopped early: this is the best model found so far, and it is not validated.")
        if self.set_by_hand:
            notes.append(
                f"Set by hand: {listing(self.set_by_hand)}. Validation cannot repeat your choice, so if you made it "
                "after looking at these patients, the held-out figures are still too good."
            )
        is_perfect = (self.apparent.auc.value or 0) > 1 - 1e-9
        if is_perfect and not any(doubt_about(self.cohort.X[name], self.cohort.outcomes) for name in names):
            notes.append(
                "The groups separate perfectly. Check that no measurement used here was taken after the outcome, "
                "or helped to define it."
            )
        return tuple(notes)

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.cohort.all_notes, *self.cautions)

    def selection_shares(self) -> dict[str, float]:
        """How often each measurement was chosen across the folds, commonest first."""
        folds = self.validation.folds if self.validation else ()
        chosen = Counter(name for fold in folds for name in fold.model.names)
        return {name: times / len(folds) for name, times in chosen.most_common()}


def learn(method: Method, settings: Mapping[str, Any], seed: int, sample: Sample) -> Predictor:
    return method.estimator(**settings, random_state=seed).fit_sample(sample, traced=False).predictor_


def fit(method: Method, cohort: Cohort, settings: Mapping[str, Any] | None = None, seed: int = 0) -> Result:
    """Settings that are not given take their recommended values."""
    settings = resolve(method.estimator, settings)
    cohort = _judged_on(cohort, settings)
    model = method.estimator(**settings, random_state=seed).fit_sample(cohort.sample)
    apparent = performance_of(model.predictor_.assess_sample(cohort.sample), cohort.outcomes)
    return Result(method, cohort, settings, seed, model, apparent, stop_requested())


def validate(result: Result) -> Result:
    return replace(result, validation=_validation(result.method, result.cohort, result.settings, result.seed))


def _validation(method: Method, cohort: Cohort, settings: Mapping[str, Any], seed: int) -> Validation[Predictor]:
    cohort.check_enough()
    return cross_validate(partial(learn, method, settings, seed), cohort.sample, seed)


def _judged_on(cohort: Cohort, settings: Mapping[str, Any]) -> Cohort:
    """A named marker is judged on the patients who have it."""
    marker = settings.get("marker")
    return cohort.having(marker) if marker else cohort


def move_limits(result: Result, limits: Limits) -> Result:
    """What a run with these limits would give, though no model is refitted, in the folds either.

    The folds may pick different markers, which one limit cannot serve, so a single marker must have been named.
    """
    if not limits:
        return result
    if result.settings.get("marker", "") is None and len(result.cohort.sample.features) > 1:
        raise InputError("Your own cut-off or zone belongs to one marker; name that marker too.")
    model, sample = result.model.with_limits(**vars(limits)), result.cohort.sample
    validation = result.validation
    if validation:
        validation = rejudged(validation, lambda predictor: predictor.with_limits(limits), sample)
    return replace(
        result,
        settings={name: getattr(model, name) for name in result.settings},
        model=model,
        apparent=performance_of(model.predictor_.assess_sample(sample), sample.outcomes),
        validation=validation,
        moved_from=result,
    )


def run(method: Method, cohort: Cohort, settings: Mapping[str, Any] | None = None, seed: int = 0) -> Result:
    cohort.check_enough()
    raise_if_stopped()
    settings = resolve(method.estimator, settings)
    result, validation = side_by_side(
        lambda: fit(method, cohort, settings, seed),
        lambda: _validation(method, _judged_on(cohort, settings), settings, seed),
    )
    return replace(result, validation=validation)
