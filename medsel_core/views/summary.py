"""Results as plain JSON values, for `--json`."""

from dataclasses import asdict
from typing import Any

from medsel_core.scoring.answers import Scored
from medsel_core.stats.calibration import calibration_line
from medsel_core.stats.estimate import Estimate, flattened
from medsel_core.validation.performance import Figures
from medsel_core.views.compare.statements import cautions, recommendation
from medsel_core.views.model.statements import headline
from medsel_core.workflows.compare import Comparison
from medsel_core.workflows.result import Result
from medsel_core.workflows.votes import by_patient


def performance_summary(performance: Figures) -> dict[str, Any]:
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
    return figures | {"forced": asdict(forced), "answers": asdict(answers)}


def _both_summaries(result: Result) -> dict[str, Any]:
    validated = result.validated and performance_summary(result.validated)
    return {"validated": validated, "apparent": performance_summary(result.apparent)}


def result_summary(result: Result) -> dict[str, Any]:
    votes = by_patient(result)
    return {
        "method": result.method.name,
        "summary": headline(result),
        "patients": result.cohort.outcomes.patients,
        "rows": len(result.cohort.X),
        "selected_features": result.model.selected_features_,
        "model": result.predictor.lines(result.cohort.labels),
        **_both_summaries(result),
        "by_patient": votes and _both_summaries(votes),
        "notes": result.notes,
        "settings": result.settings,
        "seed": result.seed,
        "fingerprint": result.cohort.table.fingerprint,
    }


def comparison_summary(comparison: Comparison, margin: float) -> dict[str, Any]:
    differences, methods = comparison.differences, []
    for name, result in comparison.results.items():
        assert result.validated
        intercept, slope = calibration_line(result.validated.assessment.risk, comparison.cohort.outcomes)
        difference = flattened(difference_from_logistic=differences.get(name, Estimate(None)))
        extras = {
            "calibration_intercept": intercept,
            "calibration_slope": slope,
            "chosen_in": result.selection_shares(),
        }
        methods.append(result_summary(result) | difference | extras)
    return {
        "summary": recommendation(comparison, margin),
        "recommended": comparison.recommended(margin),
        "methods": methods,
        "failures": comparison.failures,
        "notes": [*comparison.cohort.all_notes, *cautions(comparison, margin)],
    }


def scored_summary(scored: Scored) -> dict[str, Any]:
    external = scored.external
    line = {"calibration_intercept": external.intercept, "calibration_slope": external.slope} if external else {}
    return {
        "rows": int(scored.rows["decision"].count()),
        "decisions": scored.rows["decision"].value_counts().to_dict(),
        "external": external
        and performance_summary(external.performance) | line | {"patients": external.outcomes.patients},
        "notes": scored.notes,
    }
