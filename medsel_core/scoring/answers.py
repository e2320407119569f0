"""Score new patients with a frozen model. Every row gets a result or a named reason."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.dictionary.kinds import MOST_LEVELS
from medsel_core.data.features import encode
from medsel_core.data.findings import Answer, OpenQuestion
from medsel_core.data.prepare.new_patients import Completed
from medsel_core.data.prepare.prepared import prepare, steps_of
from medsel_core.data.prepare.steps import Criterion, Step, moves_rows
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.scoring.external import ExternalValidation, own_rows, validate_externally
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.scoring.row_notes import Troubles
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.validation.performance import Assessment
from medsel_core.wording import as_text, listing, plural

_MOST_OFFERED, _MOST_OUTCOME_LEVELS = 5, 10
_NOT_CHOSEN = "left out by a criterion, or as the row holds no patient"
_NO_PATIENT = "left out, as the row is blank or holds no patient"


@dataclass(frozen=True, eq=False)
class Scored:
    rows: pd.DataFrame  # `row`, identifiers, `decision`, `risk` and `note`, in the file's order
    external: ExternalValidation | None
    cautions: tuple[str, ...]  # beyond the table's own
    notes: tuple[str, ...]  # the table's ledger, and then the cautions
    hints: tuple[str, ...] = ()  # how to get a validation
    why_not_validated: str = ""
    ways_out: tuple[Answer, ...] = ()  # where an open question is why


def score_table(model: FrozenModel, table: Table, training: pd.DataFrame | None = None) -> Scored:
    """`table` was read by `model.dictionary`. Rows that repeat the `training` predictors do not count as external."""
    given, table = table, model.completed(table)
    absent = model.lacking(table)
    if absent:
        spare = spare_columns(model, table)
        answers = [Answer(f"{column} holds it", "sources", column, absent[0]) for column in spare[:_MOST_OFFERED]]
        offered = f", or say which of {listing(spare, last='or')} holds it" if spare else ""
        raise OpenQuestion(f"The model needs {listing(absent)}; add each to the file{offered}.", answers)
    assessment, rows, in_doubt = score_rows(model, table)
    identifiers = _identifiers(model, table).drop(columns=[*rows, "row"], errors="ignore")
    rows = _beside_the_file(pd.concat([identifiers, rows], axis=1), table, steps_of(given))

    refusal, ways_out = "", ()
    try:
        external = _validated_within_the_criteria(model, table, assessment, in_doubt, training)
        if external:
            _refuse_a_choice_of_own_rows(model, given)
            external = replace(external, ledger=(*(step.sentence for step in steps_of(given)), *table.notes))
    except InputError as error:
        external, refusal, ways_out = None, str(error), getattr(error, "answers", ())

    cautions, hints = table.criteria_cautions, _outcome_hints(model, table)
    if in_doubt.sum() > (external.held_rows if external else 0):  # or else the validation's own note counts them
        cautions.append(
            f"No decision in {plural(int(in_doubt.sum()), 'row')}, for an unknown level or a suspect value."
        )
    if external:
        cautions += external.notes
    if refusal:
        cautions.append(f"The rows are scored, but cannot validate the model. {refusal}")
    why_not = "" if external else refusal or " ".join(hints) or _no_outcome(model)
    return Scored(rows, external, tuple(cautions), (*table.notes, *hints, *cautions), hints, why_not, ways_out)


def _no_outcome(model: FrozenModel) -> str:
    if model.derivation is None:
        return "A model that was fitted in Python does not know its outcome column; make it with medsel run."
    return f"Add the column {model.derivation.roles.outcome}."


def _identifiers(model: FrozenModel, table: Table) -> pd.DataFrame:
    """A few rows cannot show that a column identifies them, so there the first spare one that could is kept."""
    names = [name for name, kind in table.kinds.items() if kind == "identifier"]
    if names or len(table.frame) > MOST_LEVELS:
        return table.frame[names]
    for name, column in table.frame.drop(columns=list(model.dictionary.by_name()), errors="ignore").items():
        is_whole = table.kinds[name] == "number" and not (column % 1).any()
        if column.is_unique and not column.hasnans and (is_whole or table.kinds[name] in ("category", "text")):
            return column.map(as_text).to_frame()
    return table.frame[[]]


def _outcome_hints(model: FrozenModel, table: Table) -> tuple[str, ...]:
    """The outcome may be there under another name."""
    if model.derivation is None or model.derivation.roles.outcome in table.kinds:
        return ()
    roles, wanted = model.derivation.roles, model.dictionary.by_name()
    spare = [name for name in table.kinds if name not in wanted and table.kinds[name] in ("number", "category")]
    if roles.threshold is None:
        spare = [name for name in spare if 1 < table.frame[name].nunique() <= _MOST_OUTCOME_LEVELS]
    if not spare:
        return ()
    return (
        f"The file has no column {roles.outcome}, so it does not validate the model. If "
        f"{listing(spare, _MOST_OFFERED, 'or')} holds that outcome, match it to the model (--column).",
    )


def _validated_within_the_criteria(
    model: FrozenModel, table: Completed, assessment: Assessment, in_doubt: Bools, training: pd.DataFrame | None
) -> ExternalValidation | None:
    """Where nobody meets them, as in a model of one centre that is tried in another, all are taken."""
    rows = table.would_be_included
    if rows.all():
        return validate_externally(model, table, assessment, in_doubt, training)
    if rows.any():
        note = f"The figures leave out {plural(int((~rows).sum()), 'row')} not shown to meet the model's criteria."
    else:
        note, rows = "The figures are for patients outside the model's criteria.", ~rows
    try:
        external = validate_externally(model, _only(table, rows), assessment.take(rows), in_doubt[rows], training)
    except InputError as error:
        if rows.all():
            raise
        raise OpenQuestion(
            f"{error} The other {plural(int((~rows).sum()), 'row')} do not meet the model's criteria, and count only "
            "if you take them alone (--where).",
            getattr(error, "answers", ()),
        ) from error
    return external and replace(external, notes=(*external.notes, note))


def _only(table: Table, rows: Bools) -> Table:
    return replace(table, frame=table.frame[rows].reset_index(drop=True), file_rows=table.row_numbers[rows])


def _refuse_a_choice_of_own_rows(model: FrozenModel, table: Table) -> None:
    """The model knows its own patients only as a whole, so they are looked for before the user's criteria."""
    steps = [step for step in steps_of(table) if not isinstance(step, Criterion)]
    if model.derivation is None or len(steps) == len(steps_of(table)):
        return
    whole = model.completed(prepare(table, steps, replaceable=model.dictionary.by_name()))
    included = whole.would_be_included
    if not included.any():
        return
    own = own_rows(model, _only(whole, included))
    shared = int(np.isin(table.row_numbers, own).sum())
    if shared:
        raise InputError(f"It was made from {shared:,} of them; remove those from the file.")


def is_its_own_table(model: FrozenModel, table: Table) -> bool:
    """Whether the model may have been made from it: by its name, or under any name by its totals."""
    if model.derivation is None or model.lacking(table):
        return False
    if table.name == model.derivation.table:
        return True
    try:
        return model.derivation.roles.outcome in table.kinds and len(own_rows(model, table)) > 0
    except InputError:  # its outcome is another one
        return False


def training_measurements(model: FrozenModel, table: Table) -> pd.DataFrame:
    """What `score_table` takes as `training`, from the table that the model was made from."""
    table = model.completed(table)
    of_outcome = model.derivation.roles.outcome_columns if model.derivation else ()
    names = [name for name, kind in table.kinds.items() if kind in ("number", "category") and name not in of_outcome]
    if model.lacking(table) or not table.would_be_included.any():
        raise InputError(f"{table.name} cannot be the table that the model was made from; name that table.")
    return table.frame.loc[table.would_be_included, names]


def spare_columns(model: FrozenModel, table: Table) -> list[str]:
    """Those of the file that could be matched to one of the model's."""
    wanted = model.dictionary.by_name()
    return [entry.plain_name for entry in table.dictionary.entries if entry.name not in wanted]


def _beside_the_file(rows: pd.DataFrame, table: Table, steps: Sequence[Step]) -> pd.DataFrame:
    """A line for the rows that were left out too, so that a pasted result meets the right patient."""
    numbers = table.row_numbers
    if moves_rows(steps):
        return rows.set_axis(pd.Index(numbers, name="row")).reset_index()
    why = _NOT_CHOSEN if any(isinstance(step, Criterion) for step in steps) else _NO_PATIENT
    every = pd.RangeIndex((table.layout.header_row or 0) + 1, numbers[-1] + 1, name="row")
    if len(every) > len(numbers):
        rows = rows.set_axis(numbers).reindex(every)
        rows["note"] = rows["note"].cat.add_categories(why).fillna(why)
    return rows.set_axis(every).reset_index()


def risk_columns(model: FrozenModel) -> list[str]:
    levels = model.labels.levels
    return ["risk"] if len(levels) == 2 else [f"risk_{level}" for level in levels]


def score_rows(model: FrozenModel, table: Table) -> tuple[Assessment, pd.DataFrame, Bools]:
    """The answers, as a table too, and the rows that got none as one of their values is in doubt."""
    predictor, table = model.predictor, model.completed(table)
    values = encode(table.frame, predictor.features)
    assessment, troubles = predictor.assess(values), Troubles.of(predictor, table, values)
    assessment.verdict[troubles.in_doubt] = UNDECIDED
    names = [*model.labels.levels, "undecided"]  # indexed by WELL, ILL and UNDECIDED
    risk = np.where(predictor.lacks_too_much(values) | troubles.in_doubt, np.nan, assessment.risk)
    columns = {
        "decision": pd.array(names, dtype="str").take(assessment.verdict),
        **dict(zip(risk_columns(model), np.atleast_2d(risk), strict=True)),
        "note": troubles.notes(assessment.verdict),
    }
    return assessment, pd.DataFrame(columns), troubles.in_doubt
