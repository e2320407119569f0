"""The figures of a yes/no outcome as tables."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from medsel_core.methods.cut import answer_names
from medsel_core.outcomes.yes_no import Labels
from medsel_core.stats.calibration import calibration_line
from medsel_core.stats.estimate import Estimate
from medsel_core.validation.crossvalidation import auc_among
from medsel_core.validation.performance import Figures
from medsel_core.views.compare import statements as compare_statements
from medsel_core.views.compare.statements import subgroup_members
from medsel_core.wording import count, percent, thousandths, two_places
from medsel_core.workflows.compare import Comparison


def performance_table(columns: Mapping[str, Figures], prevalence: float | None = None) -> pd.DataFrame:
    table = pd.DataFrame({label: _figures(performance, prevalence) for label, performance in columns.items()})
    return table.rename_axis("Figure").reset_index()


def _figures(performance: Figures, prevalence: float | None) -> dict[str, str]:
    t, answers = performance.forced, performance.answers
    here = percent((t.tp + t.fn) / (t.tp + t.fn + t.fp + t.tn))

    def share(estimate: Estimate, hits: float, misses: float) -> str:
        has_counts = hits + misses and t.counts_patients
        return estimate.text(percent) + (f"; {count(hits)} of {count(hits + misses)}" if has_counts else "")

    figures = {
        "AUC": performance.auc.text(two_places),
        "Sensitivity": share(t.sensitivity, t.tp, t.fn),
        "Specificity": share(t.specificity, t.tn, t.fp),
        "Prevalence in these patients": here,
        "PPV at that prevalence": share(t.ppv, t.tp, t.fp),
        "NPV at that prevalence": share(t.npv, t.tn, t.fn),
    }
    if prevalence is not None:
        for name, value in zip(("PPV", "NPV"), t.predictive_values(prevalence), strict=True):
            figures[f"{name} at your prevalence, {prevalence * 100:.4g}%"] = value.text(percent)
    return figures | {
        "Likelihood ratio, positive": t.positive_ratio.text(),
        "Likelihood ratio, negative": t.negative_ratio.text(),
        "Balanced accuracy": t.balanced_accuracy.text(percent),
        "V_ave": t.v_ave.text(percent),
        "Brier score (lower is better)": performance.brier.text(thousandths),
        "Coverage: patients decided": answers.coverage.text(percent),
        "Accuracy among the decided": answers.decided.accuracy.text(percent),
    }


def answers_table(performance: Figures, labels: Labels) -> pd.DataFrame:
    """The 3x2 table. Weights must not pass for patients, so where some speak for others it holds shares."""
    names, rows = answer_names(labels), []
    everyone = sum(map(sum, performance.answers.rows.values()))
    for answer, (ill, well) in performance.answers.rows.items():
        ratio = performance.answers.ratio(answer)
        patients = {f"Truly {labels.ill}": count(ill), f"Truly {labels.well}": count(well)}
        if not performance.forced.counts_patients:
            patients = {"Share of patients": percent((ill + well) / everyone)}
        rows.append(
            {
                "The model says": names[answer],
                **patients,
                f"Share with {labels.ill}": performance.answers.share_ill(answer).text(percent),
                "Likelihood ratio": (ratio if ill + well else replace(ratio, reason="nobody got this answer")).text(),
            }
        )
    return pd.DataFrame(rows)


def calibration_table(comparison: Comparison) -> pd.DataFrame:
    rows = []
    for title, performance in compare_statements.validated(comparison).items():
        intercept, slope = calibration_line(performance.assessment.risk, comparison.cohort.outcomes)
        rows.append(
            {
                "Method": title,
                "Slope (1 is ideal; lower is too sure)": f"{slope:.2f}",
                "Intercept (0 is ideal)": f"{intercept:+z.2f}",
                "Brier score (lower is better)": performance.brier.text(thousandths),
            }
        )
    return pd.DataFrame(rows)


def subgroup_table(comparison: Comparison, column: str) -> pd.DataFrame:
    """Held-out answers within each level of `column`. The models are those fitted to everyone."""
    cohort, rows = comparison.cohort, []
    for name, members in subgroup_members(cohort, column):
        outcomes = cohort.outcomes.weighed(members)
        for result in comparison.results.values():
            assert result.validation
            area = auc_among(result.validation, cohort.outcomes, members)
            table = result.validation.performance.assessment.take(members).forced_table(outcomes)
            rows.append(
                {
                    "Subgroup": name,
                    "Patients (ill)": f"{outcomes.patients:,} ({outcomes.cases:,})",
                    "Method": result.method.title,
                    "AUC": area.text(two_places),
                    "Sensitivity": table.sensitivity.text(percent),
                    "Specificity": table.specificity.text(percent),
                }
            )
    return pd.DataFrame(rows)
