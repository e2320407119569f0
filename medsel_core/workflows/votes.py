"""A result judged by patient, where each patient has many rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.neurofuzzy.vote import majority
from medsel_core.methods.predictor import Predictor
from medsel_core.outcomes.outcome import UNKNOWN
from medsel_core.stats.roc import mean_auc
from medsel_core.validation.crossvalidation import Fold, Validation, validated_auc
from medsel_core.validation.performance import Performance
from medsel_core.wording import plural
from medsel_core.workflows.result import Result


def has_many_rows(cohort: Cohort) -> bool:
    """Mere copies of a row also count as one patient, but they have nothing to vote on."""
    return cohort.outcomes.is_repeated and cohort.patient_column is not None


def why_no_vote(cohort: Cohort) -> str | None:
    if not has_many_rows(cohort):
        return "A vote needs several rows for each patient, and a patient column that says whose they are."
    if cohort.outcomes.classes > 2:
        return "A vote needs a yes/no outcome."
    mixed = cohort.outcomes.changing
    if mixed:
        return f"There is no vote, as the outcome changes from row to row within {plural(mixed, 'patient')}."
    return None


def by_patient(result: Result) -> Result | None:
    """The same models and folds, with one majority vote in place of each patient's rows; None if `why_no_vote`."""
    if why_no_vote(result.cohort):
        return None
    patient = result.cohort.outcomes.patient
    first_rows = np.unique(patient, return_index=True)[1]
    outcomes = result.cohort.outcomes.take(first_rows)

    def voted(fold: Fold[Predictor]) -> Fold[Predictor]:
        test, own = np.unique(patient[fold.test], return_inverse=True)
        votes = majority(fold.assessment, own)
        return Fold(test, fold.model, votes, mean_auc(votes.risk, outcomes.weighed(test)))

    validation = result.validation
    if validation:
        folds = tuple(map(voted, validation.folds))
        area = validated_auc(np.array([fold.auc for fold in folds]), outcomes)
        validation = Validation(
            Performance.of(majority(validation.performance.assessment, patient), outcomes, area), folds
        )
    return replace(
        result,
        cohort=replace(result.cohort, X=result.cohort.X.iloc[first_rows], outcomes=outcomes),
        apparent=Performance.of(majority(result.apparent.assessment, patient), outcomes),
        validation=validation,
    )


def correct_by_patient(result: Result) -> pd.DataFrame:
    """A line for each patient: `rows`, `ill_share`, and the share of rows called rightly when forced.

    That is `apparent`, and `validated` (averaged over the repeats) once there is a validation. Worst first.
    """
    outcomes = result.cohort.outcomes
    table = pd.DataFrame({"rows": outcomes.who.rows, "ill_share": outcomes.ill_share})
    for kind, performance in (("apparent", result.apparent), ("validated", result.validated)):
        if performance:
            right = np.atleast_2d(performance.assessment.call == outcomes.truth).mean(axis=0)
            table[kind] = np.where(outcomes.strata == UNKNOWN, np.nan, outcomes.who.means(right))
    return table.sort_values(table.columns[-1], kind="stable")


def patient_names(cohort: Cohort) -> pd.Series:
    """By the patient's number. These identify people: they are for the screen, never for a report."""
    names = cohort.table.frame.loc[cohort.X.index, cohort.patient_column]
    return names.groupby(cohort.outcomes.patient, observed=True).first()
