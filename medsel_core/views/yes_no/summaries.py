"""The figures of a yes/no outcome as JSON."""

from typing import Any

from medsel_core.stats.calibration import calibration_line
from medsel_core.stats.estimate import flattened
from medsel_core.validation.performance import Figures
from medsel_core.workflows.result import Result


def summary(performance: Figures) -> dict[str, Any]:
    forced, answers = performance.forced, performance.answers
    figures = flattened(
        auc=performance.auc,
        sensitivity=forced.sensitivity,
        specificity=forced.specificity,
        ppv=forced.ppv,
        npv=forced.npv,
        positive_likelihood_ratio=forced.positive_ratio,
        negative_likelihood_ratio=forced.negative_ratio,
        balanced_accuracy=forced.balanced_accuracy,
        brier=performance.brier,
        coverage=answers.coverage,
        accuracy_when_decided=answers.decided.accuracy,
    )
    return figures | {"forced": forced.counts, "answers": answers.counts}


def own_summary(result: Result) -> dict[str, Any]:
    return {"observed_risk": result.cohort.outcomes.prevalence}


def calibration_summary(result: Result) -> dict[str, Any]:
    assert result.validated
    intercept, slope = calibration_line(result.validated.assessment.risk, result.cohort.outcomes)
    return {"calibration_intercept": intercept, "calibration_slope": slope}
