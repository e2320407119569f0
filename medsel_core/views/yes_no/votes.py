"""Where patients have several rows: each row's answer, and the majority vote."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from medsel_core.methods.cut import answer_names
from medsel_core.views.blocks import Block, Figure, Note, OnScreen, Table
from medsel_core.views.model import figures as charts
from medsel_core.views.model.statements import performances
from medsel_core.views.yes_no.tables import answers_table, performance_table
from medsel_core.wording import as_text, percent
from medsel_core.workflows.result import Result
from medsel_core.workflows.votes import by_patient, correct_by_patient, patient_names, why_no_vote


def votes_view(result: Result) -> Iterator[Block]:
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
