"""Score new patients with a frozen model. Every row gets a result or a named reason."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsel_core.analysis.external import ExternalValidation, validate_externally
from medsel_core.analysis.frozen import FrozenModel
from medsel_core.analysis.row_notes import row_notes
from medsel_core.data.features import encode
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.validation.performance import Assessment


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
        external, notes = validate_externally(model, table, assessment, training)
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
        "note": row_notes(predictor, frame, values, assessment.verdict),
    }
    return assessment, pd.DataFrame(columns)
