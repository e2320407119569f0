"""Results as plain JSON values, for `--json`."""

from dataclasses import asdict
from typing import Any

from medsel_core.analysis.markers import RankedMarker
from medsel_core.analysis.result import Result
from medsel_core.analysis.statements import headline
from medsel_core.stats.estimate import Estimate
from medsel_core.validation.performance import Performance


def flattened(**estimates: Estimate) -> dict[str, float | None]:
    """`auc`, `auc_low` and `auc_high`; null where undefined."""
    return {
        name + suffix: value
        for name, estimate in estimates.items()
        for suffix, value in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high))
    }


def performance_summary(performance: Performance) -> dict[str, Any]:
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


def result_summary(result: Result) -> dict[str, Any]:
    return {
        "method": result.method.name,
        "summary": headline(result),
        "patients": result.cohort.outcomes.patients,
        "rows": len(result.cohort.X),
        "selected_features": result.model.selected_features_,
        "model": result.predictor.lines(result.cohort.labels),
        "validated": result.validated and performance_summary(result.validated),
        "apparent": performance_summary(result.apparent),
        "notes": result.notes,
        "settings": result.settings,
        "seed": result.seed,
        "fingerprint": result.cohort.table.fingerprint,
    }


def marker_summary(line: RankedMarker) -> dict[str, Any]:
    names = ("name", "level", "n", "direction", "p", "p_holm", "x_cr", "v", "v_ave")
    return {name: getattr(line, name) for name in names} | flattened(auc=line.auc)
