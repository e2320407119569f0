"""Judge a frozen model on new patients whose outcome is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.cohort.copies import rows_in_common, rows_with_digest, with_copies_joined
from medsel_core.data.cohort.outcome_rows import outcome_rows
from medsel_core.data.cohort.patients import identifiers
from medsel_core.data.features import Feature
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.scoring.frozen import Derivation, FrozenModel
from medsel_core.scoring.matching import unknown_levels, unknown_sentence
from medsel_core.scoring.training_overlap import own_hashes
from medsel_core.stats.calibration import calibration_line
from medsel_core.validation.performance import Assessment, Performance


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
    _refuse_own_rows(model.derivation, model.predictor.features, table)
    if training is not None and (shared := rows_in_common(training, table.frame)):
        raise InputError(f"It was made from {shared:,} of them; remove those from the file.")
    roles = model.derivation.roles
    if unknown := unknown_levels(model, table).get(roles.outcome):  # leaving them out could drop the hard cases
        raise InputError(unknown_sentence(roles.outcome, unknown))
    known = replace(
        roles,
        negative=roles.negative or (None if roles.threshold is not None else model.labels.levels[0]),
        patient=roles.patient if roles.patient in table.kinds else None,
    )
    analysed = outcome_rows(table, known)
    # Counting such rows would flatter or blame the model, and so would dropping them.
    if in_doubt[analysed.rows].any() or table.suspects_in([roles.outcome]):
        raise InputError("First match each unknown level, and declare each suspect value missing or real.")
    outcomes, notes = analysed.outcomes, [*analysed.notes]
    if not analysed.patient:
        ids = table.frame.loc[analysed.rows, identifiers(table, known)]
        measured = [name for name, kind in table.kinds.items() if kind in ("number", "category")]
        outcomes, copies = with_copies_joined(table.frame.loc[analysed.rows, measured], outcomes, ids)
        ungrouped = f"The file has no patient column {roles.patient}, so its rows count as different patients."
        notes += [*[ungrouped] * bool(roles.patient), *copies]
    judged = assessment.take(analysed.rows)
    line = calibration_line(judged.risk, outcomes)
    return ExternalValidation(table.name, outcomes, Performance.of(judged, outcomes), *line, tuple(notes))


def _refuse_own_rows(origin: Derivation, features: Sequence[Feature], table: Table) -> None:
    hashes = own_hashes(table.frame, features, origin.doubted)
    for own in map(rows_with_digest, hashes, (origin.rows_digest, origin.analysed_digest)):
        if len(own) == len(table.frame):
            raise InputError("They are the patients that it was made from.")
        if own:
            first, last = table.row_numbers[[own[0], own[-1]]]
            raise InputError(f"It was made from rows {first:,} to {last:,}; remove those from the file.")
