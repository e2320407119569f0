"""All that is particular to a yes/no outcome: sensitivity, the 3x2 table, ROC curves. See `by_outcome`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from medsel_core.methods.cut import answer_names
from medsel_core.outcomes.yes_no import Labels
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.stats.calibration import calibration_line
from medsel_core.stats.estimate import Estimate, flattened
from medsel_core.stats.markers.bootstrap import roc_band
from medsel_core.stats.roc import roc_points
from medsel_core.validation.crossvalidation import auc_among
from medsel_core.validation.performance import Figures
from medsel_core.views.blocks import Block, Figure, Note, Number, OnScreen, Section, Slow, Table, Tile, Tiles, section
from medsel_core.views.compare import figures as compare_figures
from medsel_core.views.compare import statements as compare_statements
from medsel_core.views.model import figures as charts
from medsel_core.views.model.statements import basis, key_of, performances, weighting
from medsel_core.wording import as_text, count, percent, two_places
from medsel_core.workflows.compare import Comparison
from medsel_core.workflows.result import Result
from medsel_core.workflows.votes import by_patient, correct_by_patient, has_many_rows, patient_names, why_no_vote

_MEANINGS = {
    "AUC": "How often an ill patient is ranked above a well one: 0.5 is chance and 1 is perfect.",
    "Sensitivity": "The share of the ill that it finds, when forced to say yes or no.",
    "Specificity": "The share of the well that it clears, when forced to say yes or no.",
    "Decided": "The share of patients who get an answer other than undecided.",
}


def _share(estimate: Estimate) -> str:
    return "an undefined share" if estimate.value is None else percent(estimate.value)


def trust(performance: Figures, labels: Labels, who: str = "In patients it had not seen") -> str:
    forced, answers = performance.forced, performance.answers
    sentence = (
        f"{who}, forced to say yes or no, it found {_share(forced.sensitivity)} of those with "
        f"{labels.ill} and cleared {_share(forced.specificity)} of the others; "
        f"AUC {performance.auc.text(two_places)}."
    )
    unmeasured = performance.unmeasured
    if unmeasured >= 0.5:
        about = "" if forced.counts_patients else "about "
        sentence += f" Those two shares leave out {about}{count(round(unmeasured))} who lacked its measurements."
    undecided, right = 1 - (answers.coverage.value or 0), answers.decided.accuracy.value
    if right is None:
        sentence += " Allowed to hold back, it decided nobody."
    elif undecided > 1e-9:
        sentence += f" Allowed to leave {percent(undecided)} undecided, it was right in {percent(right)} of the rest."
    return sentence if performance.beats_chance else f"{sentence} That is not shown to be better than chance."


def at_a_glance(result: Result) -> list[Block]:
    labels, votes = result.cohort.labels, by_patient(result)
    blocks: list[Block] = [trust(result.validated, labels)] if result.validated else []
    blocks += [_tiles(result), *map(Note, weighting(result.cohort.outcomes))]
    if votes and votes.validated:
        blocks.append(
            trust(votes.validated, labels, "By a majority vote over the rows of each patient it had not seen")
        )
    return blocks


def _tiles(result: Result) -> Tiles:
    def chief(figures: Figures) -> dict[str, Estimate]:
        estimates = figures.auc, figures.forced.sensitivity, figures.forced.specificity, figures.answers.coverage
        return dict(zip(_MEANINGS, estimates, strict=True))

    kind, tiles = "held out" if result.set_by_hand else "validated", []
    for name, apparent in chief(result.apparent).items():
        style = two_places if name == "AUC" else percent
        value = chief(result.validated)[name].value if result.validated else None
        shown = "–" if value is None else style(value)
        tiles.append(Tile(f"{name}, {kind}", shown, f"apparent {apparent.alone.text(style)}", _MEANINGS[name]))
    return Tiles(tiles)


def sections(result: Result) -> list[Section]:
    found = [
        Section("Accuracy", partial(_accuracy, result)),
        Section("ROC", partial(_curves, result), in_terminal=False),
    ]
    if has_many_rows(result.cohort):
        found.append(Section("Patients", partial(_patients, result), in_terminal=False))
    return found


def _accuracy(result: Result) -> Iterator[Block]:
    columns = performances(result)

    def every_figure(in_percent: float | None) -> list[Block]:
        table = performance_table(columns, None if in_percent is None else in_percent / 100)
        return [Table("Performance", table, basis(result.cohort.outcomes))]

    for label, figures in columns.items():
        yield Table(f"Answers against the truth: {label.lower()}", answers_table(figures, result.cohort.labels))
    about = "PPV and NPV depend on how common the outcome is where the test is used."
    yield Number("prevalence", "Prevalence in your clinic (%)", None, 0.01, 99.99, every_figure, about)


def _curves(result: Result) -> list[Block]:
    def drawn(band: Any) -> list[Block]:
        return [
            Figure("ROC curve", partial(charts.roc_figure, result, band), half_width=True),
            Figure("Calibration", partial(charts.result_calibration_figure, result), half_width=True),
        ]

    band = partial(roc_band, result.apparent.assessment.risk, result.cohort.outcomes, seed=result.seed)
    return [Slow(f"{result.method.name}/band", key_of(result), "Resampling", band, drawn, until=drawn(None))]


def _patients(result: Result) -> Iterator[Block]:
    cohort, votes = result.cohort, by_patient(result)
    about = "Each bar is a patient. Below the line, most of their rows are called wrongly."
    yield Figure("Percent correct for each patient", partial(charts.patients_figure, result), note=about)
    yield OnScreen(lambda: [Table("Each patient's vote", votes_table(result), "In the order of the bars.")])
    if votes is None:
        yield Note(why_no_vote(cohort) or "")
        return
    yield Note("A patient gets the answer that more than half of their rows get, and is otherwise undecided.")
    for label, figures in performances(votes).items():
        yield Table(f"Votes against the truth: {label.lower()}", answers_table(figures, cohort.labels))
    yield Table("Performance by patient", performance_table(performances(votes)))
    about = "Patients are ranked by the mean risk of their rows. The dots are the majority vote."
    yield Figure("ROC curve by patient", partial(charts.roc_figure, votes), note=about)


def votes_table(result: Result) -> pd.DataFrame:
    """A line for each patient, by name, worst first: how the final model answered their rows."""
    cohort, correct = result.cohort, correct_by_patient(result)
    patient, verdict, names = cohort.outcomes.patient, result.apparent.assessment.verdict, answer_names(cohort.labels)
    truths = {1: cohort.labels.ill, 0: cohort.labels.well}
    table = pd.DataFrame(
        {
            "Patient": patient_names(cohort).reindex(correct.index).map(as_text, na_action="ignore").fillna("unnamed"),
            "Truly": correct.ill_share.map(truths).fillna("both"),
        },
        index=correct.index,
    )
    for answer, name in names.items():
        table[f"Rows answered “{name}”"] = pd.Series(verdict == answer).groupby(patient).sum()
    votes = by_patient(result)
    if votes:
        table["Vote, apparent"] = pd.Series(votes.apparent.assessment.verdict).map(names)
    if "validated" in correct:
        table["Rows called rightly, held out"] = correct.validated.map(percent)
    return table


def card_trust(model: FrozenModel) -> list[Block]:
    origin = model.derivation
    assert origin and isinstance(origin.validated, Figures)
    kind = "Held out, with choices set by hand" if origin.was_set_by_hand else "Cross-validated"
    figures, title = origin.validated, f"{kind}: patients by answer, averaged over the repeats"
    if model.recalibrations:  # the first hospital's shares would contradict the new risks
        done = model.recalibrations[-1]
        figures, title = done.figures, f"In {done.table}: patients by answer"
    return [
        Table(f"{title}, with 95% intervals", answers_table(figures, model.labels)),
        "The shares hold only where the outcome is as common as it was here.",
    ]


def external(validation: ExternalValidation, model: FrozenModel) -> list[Block]:
    figures, outcomes = validation.performance, validation.outcomes
    risk = figures.assessment.risk
    before: dict[str, Any] = {"Held out, in the first study": model.derivation.validated} if model.derivation else {}
    return [
        Figure(
            "External ROC curve",
            lambda: charts.overlaid_roc_figure({"External": roc_points(risk, outcomes)}),
            half_width=True,
        ),
        Table("External validation", performance_table({"External": figures, **before})),
        Table("External answers", answers_table(figures, model.labels)),
        *map(Note, weighting(outcomes)),
    ]


def compared(comparison: Comparison) -> tuple[list[Block], list[Section]]:
    def curves() -> Iterator[Block]:
        yield Figure("Validated ROC curves", partial(compare_figures.roc_figure, comparison), half_width=True)
        calibration = partial(compare_figures.calibration_curves_figure, comparison)
        yield Figure("Validated calibration curves", calibration, half_width=True)
        yield Table("Validated calibration", calibration_table(comparison))

    about = "Find the risk at which you would test or treat. There, the highest curve does most good for least harm."
    decisions = Figure("Decision curves", partial(compare_figures.decision_figure, comparison), note=about)
    answers = pd.DataFrame(
        {
            "Method": result.method.title,
            "Sensitivity": result.validated.forced.sensitivity.alone.text(percent),
            "Specificity": result.validated.forced.specificity.alone.text(percent),
            "Decided": result.validated.answers.coverage.alone.text(percent),
            "Apparent AUC": result.apparent.auc.alone.text(two_places),
        }
        for result in comparison.results.values()
        if result.validated
    )
    further = [Section("ROC and calibration", curves), section("Decision curves", [decisions])]
    return [Table("Their answers", answers)], further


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
        "Brier score (lower is better)": performance.brier.text("{:.3f}".format),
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


def calibration_table(comparison: Comparison) -> pd.DataFrame:
    rows = []
    for title, performance in compare_statements.validated(comparison).items():
        intercept, slope = calibration_line(performance.assessment.risk, comparison.cohort.outcomes)
        rows.append(
            {
                "Method": title,
                "Slope (1 is ideal; lower is too sure)": f"{slope:.2f}",
                "Intercept (0 is ideal)": f"{intercept:+z.2f}",
                "Brier score (lower is better)": performance.brier.text("{:.3f}".format),
            }
        )
    return pd.DataFrame(rows)


def subgroup_table(comparison: Comparison, column: str) -> pd.DataFrame:
    """Held-out answers within each level of `column`. The models are those fitted to everyone."""
    cohort, rows = comparison.cohort, []
    compare_statements.check_subgroup(cohort, column)
    level_of, levels = pd.factorize(cohort.table.frame[column].loc[cohort.X.index], sort=True, use_na_sentinel=False)
    for number, level in enumerate(levels):
        members = level_of == number
        outcomes = cohort.outcomes.weighed(members)
        for result in comparison.results.values():
            assert result.validation
            area = auc_among(result.validation, cohort.outcomes, members)
            table = result.validation.performance.assessment.take(members).forced_table(outcomes)
            rows.append(
                {
                    "Subgroup": f"{column}: {'missing' if pd.isna(level) else as_text(level)}",
                    "Patients (ill)": f"{outcomes.patients:,} ({outcomes.cases:,})",
                    "Method": result.method.title,
                    "AUC": area.text(two_places),
                    "Sensitivity": table.sensitivity.text(percent),
                    "Specificity": table.specificity.text(percent),
                }
            )
    return pd.DataFrame(rows)
