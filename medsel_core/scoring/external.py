"""Judge a frozen model on new patients whose outcome is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from medsel_core.arrays import Bools, Ints
from medsel_core.data.cohort.copies import rows_in_common, rows_with_digest, with_copies_joined
from medsel_core.data.cohort.outcome_rows import OutcomeRows, outcome_rows
from medsel_core.data.cohort.patients import identifiers
from medsel_core.data.cohort.roles import levels_of
from medsel_core.data.conform.codes import UNKNOWN_LEVEL
from medsel_core.data.conform.unread import UNREAD
from medsel_core.data.features import Feature
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.scoring.frozen import Derivation, FrozenModel
from medsel_core.scoring.training_overlap import own_hashes
from medsel_core.stats.calibration import calibration_line
from medsel_core.validation.performance import Assessment, Performance
from medsel_core.wording import listing, plural


@dataclass(frozen=True, eq=False)
class ExternalValidation:
    table: str
    outcomes: YesNo
    performance: Performance
    intercept: float
    slope: float
    notes: tuple[str, ...]  # who was left out; these go wherever the figures go


def validate_externally(
    model: FrozenModel, table: Table, assessment: Assessment, in_doubt: Bools, training: pd.DataFrame | None
) -> ExternalValidation | None:
    """With no refit."""
    if model.derivation is None or model.derivation.roles.outcome not in table.kinds:
        return None
    if absent := [name for name in model.derivation.roles.outcome_columns if name not in table.kinds]:
        raise InputError(f"The outcome needs its follow-up; add {listing(absent)} to the file.")
    _refuse_own_rows(model.derivation, model.predictor.features, table)
    if training is not None and (shared := rows_in_common(training, table.frame)):
        raise InputError(f"It was made from {shared:,} of them; remove those from the file.")
    roles = model.derivation.roles
    table.check_settled(roles.outcome_columns)  # leaving such rows out could drop the hard cases
    levels = levels_of(table.frame[roles.outcome])
    has_two_levels = roles.threshold is None and not roles.is_timed
    known = replace(
        roles,
        negative=roles.negative or (model.labels.levels[0] if has_two_levels else None),
        competing=tuple(level for level in roles.competing if level.casefold() in map(str.casefold, levels)),
        patient=roles.patient if roles.patient in table.kinds else None,
    )
    analysed = _without_held_rows(outcome_rows(table, known), table, model.predictor.names, in_doubt)
    outcomes, notes = analysed.outcomes, [*analysed.notes]
    if not analysed.patient:
        ids = table.frame.loc[analysed.rows, identifiers(table, known)]
        measured = [name for name, kind in table.kinds.items() if kind in ("number", "category")]
        outcomes, copies = with_copies_joined(table.frame.loc[analysed.rows, measured], outcomes, ids)
        if roles.patient:
            notes.append(f"The file has no patient column {roles.patient}, so its rows count as different patients.")
        notes += copies
    judged = assessment.take(analysed.rows)
    line = calibration_line(judged.risk, outcomes)
    return ExternalValidation(table.name, outcomes, Performance.of(judged, outcomes), *line, tuple(notes))


def _without_held_rows(analysed: OutcomeRows, table: Table, names: Sequence[str], in_doubt: Bools) -> OutcomeRows:
    """An unseen word holds back its own rows alone. Other doubts reach further, and one answer settles each."""
    held = in_doubt[analysed.rows]
    if not held.any():
        return analysed
    doubted = [name for name in names if name in table.waiting]
    codes = {question.code for name in doubted for question in table.waiting[name]}
    outcomes = analysed.outcomes.take(~held)
    if not codes <= {UNKNOWN_LEVEL.code, UNREAD.code} or held.mean() > 0.5 or not outcomes.has_both:
        raise InputError("First match each unknown level, and declare each suspect value missing or real.")
    note = (
        f"The figures leave out {plural(int(held.sum()), 'row')} ({analysed.outcomes.ill[held].sum():,} ill) that got "
        f"no decision, for a value of {listing(doubted or names, last='or')} that the model does not know."
    )
    return replace(analysed, rows=analysed.rows & ~in_doubt, outcomes=outcomes, notes=(*analysed.notes, note))


def own_rows(origin: Derivation, features: Sequence[Feature], table: Table) -> Ints:
    """The numbers of the rows that the model was made from, where the table holds them all."""
    hashes = own_hashes(table.frame, features, origin.doubted)
    stretches = map(rows_with_digest, hashes, (origin.rows_digest, origin.analysed_digest))
    return table.row_numbers[list(next(filter(None, stretches), ()))]


def _refuse_own_rows(origin: Derivation, features: Sequence[Feature], table: Table) -> None:
    own = own_rows(origin, features, table)
    if len(own) == len(table.frame):
        raise InputError("They are the patients that it was made from.")
    if len(own):
        raise InputError(f"It was made from rows {own[0]:,} to {own[-1]:,}; remove those from the file.")
