"""Judge a frozen model on new patients whose outcome is known."""

from dataclasses import dataclass, replace

import pandas as pd

from medsel_core.analysis.frozen import FrozenModel
from medsel_core.analysis.matching import unknown_levels, unknown_sentence
from medsel_core.arrays import Bools
from medsel_core.data.copies import rows_in_common, rows_with_digest
from medsel_core.data.outcome_rows import outcome_rows
from medsel_core.data.outcomes import Outcomes
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.stats.calibration import calibration_line
from medsel_core.validation.performance import Assessment, Performance


@dataclass(frozen=True, eq=False)
class ExternalValidation:
    table: str
    outcomes: Outcomes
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
    own = rows_with_digest(table.frame, model.predictor.features, model.derivation.rows_digest)
    if len(own) == len(table.frame):
        raise InputError("They are the patients that it was made from.")
    if own:
        raise InputError(f"It was made from rows {own.start + 1:,} to {own.stop:,}; remove those from the file.")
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
    judged, outcomes = assessment.take(analysed.rows), analysed.outcomes
    line = calibration_line(judged.risk, outcomes)
    return ExternalValidation(table.name, outcomes, Performance.of(judged, outcomes), *line, analysed.notes)
