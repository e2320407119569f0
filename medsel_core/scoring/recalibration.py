"""Fit a model's risks to another hospital. Its score and its answers stay as they are."""

from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.special import expit

from medsel_core.arrays import Floats
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel, Recalibration
from medsel_core.scoring.verdict import spread_is_off
from medsel_core.stats.calibration import LEAST_SLOPE, Calibration, log_odds_of
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.validation.crossvalidation import FOLDS, REPEATS
from medsel_core.validation.folds import patient_folds

Refit = Literal["auto", "intercept", "both"]
_FEWEST = 10  # patients in each group


def recalibrate(
    model: FrozenModel, external: ExternalValidation, parent: str, checksum: str, refit: Refit = "auto"
) -> FrozenModel:
    """`parent` and `checksum` name the file of `model`. Cross-validation repeats the choice of what to refit."""
    assert model.derivation
    (risk, outcomes), *others = external.outcomes.questions(external.performance.assessment.risk)
    if others:
        raise InputError("Only a model of one risk can be recalibrated; for several classes, make a new model here.")
    if min(outcomes.counts) < _FEWEST:
        raise InputError(f"Recalibration needs at least {_FEWEST} patients in each outcome group; add patients.")
    held_out = np.empty((REPEATS, len(risk)))
    for number, (train, test) in enumerate(patient_folds(outcomes, FOLDS, REPEATS)):
        intercept, slope = _line(risk[train], outcomes.take(train), refit)
        held_out[number // FOLDS, test] = expit(intercept + slope * log_odds_of(risk[test]))
    intercept, slope = _line(risk, outcomes, refit)
    record = Recalibration(
        parent=parent,
        parent_checksum=checksum,
        table=external.table,
        patients=outcomes.patients,
        population=external.population,
        intercept=intercept,
        slope=slope,
        figures=external.performance.figures,
        risks=RiskAccuracy.of(held_out, outcomes),
        had_failed=external.verdict == "fails",
        notes=external.notes,
    )
    derivation = replace(model.derivation, recalibrations=(*model.derivation.recalibrations, record))
    return replace(model, predictor=model.predictor.recalibrated(intercept, slope), derivation=derivation, checksum="")


def _line(risk: Floats, outcomes: YesNo, refit: Refit) -> tuple[float, float]:
    """A slope that chance could explain is left alone, since refitting it would only add noise."""
    found, slope = RiskAccuracy.of(risk, outcomes), 1.0
    if found.slope.value is not None and (refit == "both" or (refit == "auto" and spread_is_off(found))):
        slope = max(found.slope.value, LEAST_SLOPE)
    return Calibration.with_slope(slope, log_odds_of(risk), outcomes).intercept, slope
