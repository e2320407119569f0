"""Judge a frozen model on new patients whose outcome is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Ints
from medsel_core.data.cohort.copies import with_copies_joined
from medsel_core.data.cohort.outcome_rows import OutcomeRows, outcome_rows
from medsel_core.data.cohort.patients import identifiers
from medsel_core.data.cohort.roles import Roles, levels_of
from medsel_core.data.conform.codes import UNKNOWN_LEVEL
from medsel_core.data.conform.unread import UNREAD
from medsel_core.data.findings import OpenQuestion
from medsel_core.data.prepare.lineage import ancestors
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.scoring.old_digests import rows_by_digest
from medsel_core.scoring.population import Population, in_last_class, trusted_values
from medsel_core.scoring.training_overlap import rows_like, shared_rows
from medsel_core.scoring.verdict import Verdict, verdict_on
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.validation.class_performance import ClassFigures, performance_of
from medsel_core.validation.performance import Assessment, Performance
from medsel_core.wording import listing, plural

_OF_ITS_OWN_ROWS = {UNKNOWN_LEVEL.code, UNREAD.code}


@dataclass(frozen=True, eq=False)
class ExternalValidation:
    table: str
    outcomes: YesNo
    performance: Performance
    risks: tuple[RiskAccuracy, ...]  # one for each of the outcome's questions
    verdict: Verdict
    population: Population
    measured: pd.DataFrame  # the columns that may define subgroups
    notes: tuple[str, ...]  # who was left out; these go wherever the figures go
    held_rows: int  # those of them that got no decision
    ledger: tuple[str, ...] = ()  # how the file was bridged and read


def validate_externally(
    model: FrozenModel, table: Table, assessment: Assessment, in_doubt: Bools, training: pd.DataFrame | None
) -> ExternalValidation | None:
    """With no refit. Patients who are also among the `training` measurements are left out."""
    origin = model.derivation
    if origin is None or origin.roles.outcome not in table.kinds:
        return None
    roles = _roles_here(model, table)
    analysed = outcome_rows(table, roles, model.labels.levels)
    if training is not None:
        analysed = _without_shared_patients(analysed, table, training)
    _refuse_own_rows(model, table, analysed)
    if model.recipe.remarks and analysed.outcomes.is_repeated:  # later visits know more than the one it was made for
        raise InputError(
            f"The model was made from summarised visits ({listing(model.recipe.remarks)}), but these patients "
            "have several rows. Take the same row here (--where), or summarise them alike (--one-row)."
        )
    held_rows = int(in_doubt[analysed.rows].sum())
    analysed = _without_held_rows(analysed, table, model.predictor.names, in_doubt)
    frame, outcomes, notes = table.frame[analysed.rows], analysed.outcomes, [*analysed.notes]
    measured = [name for name, kind in table.kinds.items() if kind in ("number", "category")]
    if not analysed.patient:
        outcomes, copies = with_copies_joined(frame[measured], outcomes, frame[identifiers(table, roles)])
        patient = origin.roles.patient
        if patient:
            notes.append(f"The file has no patient column {patient}, so its rows count as different patients.")
        notes += copies
    judged, features = assessment.take(analysed.rows), model.predictor.features
    performance = performance_of(judged, outcomes)
    risks = RiskAccuracy.of_each(judged.risk, outcomes)
    of_outcome = ancestors(roles.outcome_columns, model.recipe.sources)
    own_first = dict.fromkeys([*model.predictor.names, *measured])
    return ExternalValidation(
        table.name,
        outcomes,
        performance,
        risks,
        verdict_on(performance.auc, origin.validated.auc, risks),
        Population.of(features, trusted_values(frame, features, origin.doubted), outcomes),
        frame[[name for name in own_first if name not in of_outcome and name not in table.waiting]],
        tuple(notes),
        held_rows,
    )


def _roles_here(model: FrozenModel, table: Table) -> Roles:
    """The model's own, as far as this table has their columns and levels."""
    assert model.derivation
    roles = model.derivation.roles
    absent = [name for name in roles.outcome_columns if name not in table.kinds]
    if absent:
        raise InputError(f"The outcome needs its follow-up; add {listing(absent)} to the file.")
    table.check_settled(roles.outcome_columns)  # leaving such rows out could drop the hard cases
    levels = levels_of(table.frame[roles.outcome])
    has_two_levels = roles.threshold is None and not (roles.is_timed or roles.has_classes)
    validated = model.derivation.validated
    return replace(
        roles,
        order=validated.names if isinstance(validated, ClassFigures) and validated.ordered else (),
        negative=roles.negative or (model.labels.levels[0] if has_two_levels else None),
        competing=tuple(level for level in roles.competing if level.casefold() in map(str.casefold, levels)),
        patient=roles.patient if roles.patient in table.kinds else None,
    )


def _without_shared_patients(analysed: OutcomeRows, table: Table, training: pd.DataFrame) -> OutcomeRows:
    """One shared row takes all the rows of its patient with it."""
    patient = analysed.outcomes.patient
    shared = np.isin(patient, patient[shared_rows(training, table.frame[analysed.rows])])
    if not shared.any():
        return analysed
    outcomes = analysed.outcomes.take(~shared)
    if shared.all() or not outcomes.can_be_judged:
        raise InputError(f"It was made from {shared.sum():,} of them, which leaves too few new patients.")
    rows = analysed.rows.copy()
    rows[rows] = ~shared
    patients = plural(analysed.outcomes.patients - outcomes.patients, "patient")
    note = f"The figures leave out {patients} who helped to make the model, as their measurements show."
    return replace(analysed, rows=rows, outcomes=outcomes, notes=(*analysed.notes, note))


def _without_held_rows(analysed: OutcomeRows, table: Table, names: Sequence[str], in_doubt: Bools) -> OutcomeRows:
    """An unseen word holds back its own rows alone. Other doubts reach further, and one answer settles each."""
    held = in_doubt[analysed.rows]
    if not held.any():
        return analysed
    doubted = [name for name in names if name in table.waiting]
    questions = [question for name in doubted for question in table.waiting[name]]
    codes = {question.code for question in questions}
    outcomes = analysed.outcomes.take(~held)
    if not codes <= _OF_ITS_OWN_ROWS or held.mean() > 0.5 or not outcomes.can_be_judged:
        if not questions:
            raise InputError(f"Too many rows have a value of {listing(names, last='or')} that the model never saw.")
        widest = max(questions, key=lambda each: (each.code not in _OF_ITS_OWN_ROWS, len(each.rows)))
        raise OpenQuestion(widest.sentence, widest.answers)
    ill = f"({in_last_class(analysed.outcomes)[held].sum():,} ill) " if outcomes.classes == 2 else ""
    note = (
        f"The figures leave out {plural(int(held.sum()), 'row')} {ill}that got "
        f"no decision, for a value of {listing(doubted or names, last='or')} that the model does not know."
    )
    return replace(analysed, rows=analysed.rows & ~in_doubt, outcomes=outcomes, notes=(*analysed.notes, note))


def own_rows(model: FrozenModel, table: Table, analysed: OutcomeRows | None = None) -> Ints:
    """The numbers of the rows that the model was made from or recalibrated on, where the table holds about all."""
    origin = model.derivation
    assert origin
    analysed = analysed or outcome_rows(table, _roles_here(model, table), model.labels.levels)
    values = trusted_values(table.frame, model.predictor.features, origin.doubted)
    if origin.rows_digest and (rows := rows_by_digest(values, (origin.rows_digest, origin.analysed_digest))):
        return table.row_numbers[rows]
    for population in filter(None, [origin.population, *(each.population for each in origin.recalibrations)]):
        rows = rows_like(population, values[analysed.rows], in_last_class(analysed.outcomes))
        if rows:
            return table.row_numbers[analysed.rows][rows]
    return table.row_numbers[:0]


def _refuse_own_rows(model: FrozenModel, table: Table, analysed: OutcomeRows) -> None:
    own = own_rows(model, table, analysed)
    if len(own) >= analysed.rows.sum():
        made = "made from or recalibrated on" if model.recalibrations else "made from"
        raise InputError(f"They are the patients that it was {made}: their totals are too close for another sample.")
    if len(own):
        raise InputError(f"It was made from rows {own[0]:,} to {own[-1]:,}; remove those from the file.")
