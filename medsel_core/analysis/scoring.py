"""Score new patients with a frozen model. Every row gets a result or a named reason."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from medsel_core.analysis.frozen import FrozenModel, rows_digest
from medsel_core.arrays import Floats, Ints
from medsel_core.data.copies import rows_in_common
from medsel_core.data.features import Feature, encode
from medsel_core.data.outcome_rows import outcome_rows
from medsel_core.data.outcomes import Outcomes
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.methods.predictor import Predictor
from medsel_core.stats.calibration import calibration_line
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.validation.performance import Assessment, Performance
from medsel_core.wording import exact, listing

_FINE, _MISSING, _UNKNOWN, _OUTSIDE = range(4)


@dataclass(frozen=True, eq=False)
class ExternalValidation:
    table: str
    outcomes: Outcomes
    performance: Performance
    intercept: float
    slope: float


@dataclass(frozen=True, eq=False)
class Scored:
    rows: pd.DataFrame  # identifiers, `decision`, `risk` and `note`, in the file's order
    external: ExternalValidation | None
    notes: tuple[str, ...]


def score_table(model: FrozenModel, table: Table, training: pd.DataFrame | None = None) -> Scored:
    """With the `training` predictors at hand, rows that repeat them are not accepted as external."""
    assessment, rows = score_rows(model, table.frame)
    identifiers = [name for name, kind in table.kinds.items() if kind == "identifier" and name not in (*rows, "row")]
    rows = pd.concat([pd.Series(np.arange(len(rows)) + 1, name="row"), table.frame[identifiers], rows], axis=1)
    try:
        external, notes = _validate_externally(model, table, assessment, training)
    except InputError as error:
        external, notes = None, (f"The rows are scored, but cannot validate the model. {error}",)
    return Scored(rows, external, (*table.notes, *notes))


def score_rows(model: FrozenModel, frame: pd.DataFrame) -> tuple[Assessment, pd.DataFrame]:
    predictor = model.predictor
    values = encode(frame, predictor.features)
    assessment = predictor.assess(values)
    names = [*model.labels.levels, "undecided"]  # indexed by WELL, ILL and UNDECIDED
    columns = {
        "decision": pd.array(names, dtype="str").take(assessment.verdict),
        "risk": np.where(predictor.lacks_too_much(values), np.nan, assessment.risk),
        "note": _row_notes(predictor, frame, values, assessment.verdict),
    }
    return assessment, pd.DataFrame(columns)


def _row_notes(predictor: Predictor, frame: pd.DataFrame, values: Floats, verdict: Ints) -> pd.Categorical:
    """Rows with the same troubles share one sentence, which keeps a million rows quick."""
    troubles = [_trouble(feature, frame[feature.name], values[:, j]) for j, feature in enumerate(predictor.features)]
    pattern = (verdict == UNDECIDED).astype(np.int64)
    for trouble in troubles:
        pattern = pd.factorize(pattern * 4 + trouble)[0] if trouble.any() else pattern
    _, first_rows, pattern = np.unique(pattern, return_index=True, return_inverse=True)
    found = np.array([trouble[first_rows] for trouble in troubles]).T.reshape(len(first_rows), -1).tolist()
    texts = [_note(predictor, *each) for each in zip(found, verdict[first_rows] == UNDECIDED, strict=True)]
    codes, distinct = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(codes[pattern], distinct)


def _trouble(feature: Feature, column: pd.Series, values: Floats) -> Ints:
    outside = (feature.levels is None) & ((values < feature.low) | (values > feature.high))
    return np.select([column.isna(), np.isnan(values), outside], [_MISSING, _UNKNOWN, _OUTSIDE], _FINE).astype(np.int8)


def _note(predictor: Predictor, troubles: list[int], is_undecided: bool) -> str:
    missing, unknown, outside = (
        [feature for feature, found in zip(predictor.features, troubles, strict=True) if found == kind]
        for kind in (_MISSING, _UNKNOWN, _OUTSIDE)
    )
    gaps = [f"{listing((f.name for f in missing), 30)} {'is' if len(missing) == 1 else 'are'} missing"] * bool(missing)
    gaps += [
        f"{f.name} {'has a category not seen in training' if f.levels else 'is not a usable number'}" for f in unknown
    ]
    if len(troubles) - len(missing) - len(unknown) < predictor.fewest_known:
        return f"no decision, as {'; '.join(gaps)}"
    parts = [predictor.undecided_note] if is_undecided else []
    if gaps:
        parts.append(f"{' and '.join(gaps)}, so {predictor.gap_note}")
    return "; ".join([*parts, *map(_outside, outside)])


def _outside(feature: Feature) -> str:
    return f"{feature.name} is outside the training range ({exact(feature.low)} to {exact(feature.high)})"


def _validate_externally(
    model: FrozenModel, table: Table, assessment: Assessment, training: pd.DataFrame | None
) -> tuple[ExternalValidation | None, tuple[str, ...]]:
    """With no refit."""
    if model.derivation is None or model.derivation.roles.outcome not in table.kinds:
        return None, ()
    if rows_digest(table.frame, model.predictor) == model.derivation.rows_digest:
        raise InputError("They are the patients that it was made from.")
    if training is not None and (shared := rows_in_common(training, table.frame)):
        raise InputError(f"It was made from {shared:,} of them; remove those from the file.")
    roles = model.derivation.roles
    known = replace(
        roles,
        negative=roles.negative or (None if roles.threshold is not None else model.labels.levels[0]),
        patient=roles.patient if roles.patient in table.kinds else None,
    )
    analysed = outcome_rows(table, known)
    judged, outcomes = assessment.take(analysed.rows), analysed.outcomes
    line = calibration_line(judged.risk, outcomes)
    return ExternalValidation(table.name, outcomes, Performance.of(judged, outcomes), *line), analysed.notes
