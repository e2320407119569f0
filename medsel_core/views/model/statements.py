"""A result in sentences and tables, worded once for the page, the terminal and the report."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from medsel_core.methods.cut import answer_names
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.scoring.answers import Scored
from medsel_core.scoring.external import ExternalValidation
from medsel_core.stats.diagnostic import UNDECIDED, proportion
from medsel_core.stats.estimate import Estimate
from medsel_core.validation.crossvalidation import FOLDS, REPEATS
from medsel_core.validation.performance import Assessment, Figures, Performance
from medsel_core.wording import count, listing, percent, plural, two_places
from medsel_core.workflows.result import Result
from medsel_core.workflows.votes import by_patient

APPARENT = "Apparent (same patients)"


def validated_label(result: Result) -> str:
    return "Held out (your choice fixed)" if result.set_by_hand else "Validated"


def headline(result: Result) -> str:
    summary = result.predictor.summary(result.cohort.labels)
    if result.validated and not result.validated.beats_chance:
        return f"Not shown to be better than chance, so do not rely on it. {summary}"
    return summary


def _share(estimate: Estimate) -> str:
    return "an undefined share" if estimate.value is None else percent(estimate.value)


def trust(performance: Figures, labels: Labels, who: str = "In patients it had not seen") -> str:
    forced, answers = performance.forced, performance.answers
    sentence = (
        f"{who}, forced to say yes or no, it found {_share(forced.sensitivity)} of those with "
        f"{labels.ill} and cleared {_share(forced.specificity)} of the others; "
        f"AUC {performance.auc.text(two_places)}."
    )
    if (unmeasured := performance.unmeasured) >= 0.5:
        sentence += f" Those two shares leave out {count(round(unmeasured))} who lacked its measurements."
    undecided, right = 1 - (answers.coverage.value or 0), answers.decided.accuracy.value
    if right is None:
        sentence += " Allowed to hold back, it decided nobody."
    elif undecided > 1e-9:
        sentence += f" Allowed to leave {percent(undecided)} undecided, it was right in {percent(right)} of the rest."
    return sentence if performance.beats_chance else f"{sentence} That is not shown to be better than chance."


def basis(outcomes: YesNo) -> str:
    """What the figures rest on."""
    per_row = (
        f" Figures are per row ({len(outcomes.ill):,} rows), with each patient weighing the same and kept in one fold."
    )
    return (
        f"{plural(outcomes.patients, 'patient')}; brackets hold 95% intervals. Validation repeats the whole analysis "
        f"in {FOLDS} folds, {REPEATS} times, and averages the counts.{per_row if outcomes.is_repeated else ''}"
    )


def performances(result: Result) -> dict[str, Performance]:
    """Validated first, once it exists."""
    return ({validated_label(result): result.validated} if result.validated else {}) | {APPARENT: result.apparent}


def performance_table(columns: Mapping[str, Figures], prevalence: float | None = None) -> pd.DataFrame:
    table = pd.DataFrame({label: _figures(performance, prevalence) for label, performance in columns.items()})
    return table.rename_axis("Figure").reset_index()


def _figures(performance: Figures, prevalence: float | None) -> dict[str, str]:
    t, answers = performance.forced, performance.answers
    here = percent((t.tp + t.fn) / (t.tp + t.fn + t.fp + t.tn))

    def share(estimate: Estimate, hits: float, misses: float) -> str:
        return estimate.text(percent) + (f"; {count(hits)} of {count(hits + misses)}" if hits + misses else "")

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
    """The 3x2 table."""
    names, rows = answer_names(labels), []
    for answer, (ill, well) in performance.answers.rows.items():
        ratio = performance.answers.ratio(answer)
        rows.append(
            {
                "The model says": names[answer],
                f"Truly {labels.ill}": count(ill),
                f"Truly {labels.well}": count(well),
                f"Share with {labels.ill}": proportion(ill, ill + well, "nobody got this answer").text(percent),
                "Likelihood ratio": (ratio if ill + well else replace(ratio, reason="nobody got this answer")).text(),
            }
        )
    return pd.DataFrame(rows)


def patient_sentence(assessment: Assessment, labels: Labels) -> str:
    if np.isnan(assessment.risk[0]):
        return "Undecided: too little is known about this patient."
    verdict, risk = int(assessment.verdict[0]), percent(assessment.risk[0])
    answer = "Undecided" if verdict == UNDECIDED else f"The model says: {answer_names(labels)[verdict]}"
    return f"{answer}. Among patients like those it was made from, the risk of {labels.ill} would be {risk}."


def scored_sentence(scored: Scored) -> str:
    counts = [f"{n:,} “{decision}”" for decision, n in scored.rows["decision"].value_counts().items()]
    notes = scored.rows["note"][scored.rows["decision"].notna()]
    noted = int((notes != "").sum())
    return f"{plural(len(notes), 'row')} scored: {listing(counts)}; {noted:,} with a note."


def external_sentence(external: ExternalValidation, labels: Labels) -> str:
    outcomes = external.outcomes
    caveat = "This counts as external only if none of these patients helped to make the model."
    who = f"In external validation on {external.table} ({plural(outcomes.patients, 'patient')}, {outcomes.cases:,} ill)"
    return f"{trust(external.performance, labels, who)} {caveat}"


def external_calibration(external: ExternalValidation) -> str:
    return (
        f"Calibration slope {external.slope:.2f} (1 is ideal; lower means that the risks are too extreme) and "
        f"intercept {external.intercept:+z.2f} (0 is ideal; above 0 means that they are too low here)."
    )


def vote_sentence(votes: Result) -> str | None:
    """For a result from `by_patient`, once it is validated."""
    who = "By a majority vote over the rows of each patient it had not seen"
    return trust(votes.validated, votes.cohort.labels, who) if votes.validated else None


def vote_lines(result: Result) -> list[str]:
    """The sentence on the vote, where there is one."""
    sentence = (votes := by_patient(result)) and vote_sentence(votes)
    return [sentence] if sentence else []
