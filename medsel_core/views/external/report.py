"""The report of an external validation, from a model file and a table alone."""

from collections.abc import Sequence

import pandas as pd

from medsel_core.data.prepare.flow import flow
from medsel_core.data.table import Table as PatientTable
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.views import methods, report
from medsel_core.views.blocks import Block, Document, Printed, Table, section
from medsel_core.views.external.statements import ONLY_IF_NEW, outcome_sentences, recalibration_sentences
from medsel_core.views.external.view import external_view
from medsel_core.views.prepare.flow import preparation
from medsel_core.wording import plural

_CALIBRATION = (
    "Calibration is the observed over the expected risk, the intercept of a logistic model with the predicted log odds "
    "as an offset, and the slope on those log odds, each with a Wald interval, and a natural spline with its band. "
    "The decision curve is that of Vickers and Elkin (2006)."
)
_LIMITS = (ONLY_IF_NEW, "The figures speak for patients like these, measured as they were here.")


def external_report(
    external: ExternalValidation,
    model: FrozenModel,
    table: PatientTable,
    model_file: str,
    options: Sequence[str] = (),
    recalibrated: FrozenModel | None = None,
) -> Document:
    """`table` holds the new patients with the steps that prepared them, and `options` are the command's others."""
    origin = model.derivation
    assert origin
    rows = {
        "Rows in the table": len(table.frame),
        "Rows that the figures leave out": len(table.frame) - external.population.rows,
        "Patients analysed": external.outcomes.patients,
    }
    counts = pd.DataFrame({"Step": rows.keys(), "Number": map("{:,}".format, rows.values())})
    made = f"The model was made from {plural(origin.patients, 'patient')} in {origin.table}. {origin.credit}"
    described: list[Block] = [
        made,
        *outcome_sentences(model),
        methods.how(model.method, model.settings, model.form, origin.roles),
        *recalibration_sentences(model),
        Printed(model.printed),
    ]
    remedy: list[Block] = (
        [*recalibration_sentences(recalibrated), Printed(recalibrated.printed)] if recalibrated else []
    )
    return report.study_report(
        f"External validation of a {model.method.title.lower()}: {model.labels.ill}",
        [*external_view(external, model), section("Recalibration", remedy)],
        participants=[
            *preparation(table, flow(table, origin.roles.patient)),
            Table("Patients in the validation", counts),
            *external.notes,
        ],
        ledger=report.ledger(table, model.completed(table).notes),
        methods=[_method(external, table), section("The model", described)],
        limits=[*_LIMITS, *model.cautions],
        reproducing=[
            f"This needs the model file, as {model_file}.",
            *report.reproduction(table, ["predict", model_file], [*options, "--output=scored.csv"], None),
        ],
    )


def _method(external: ExternalValidation, table: PatientTable) -> str:
    outcomes = external.outcomes
    text = (
        f"The model was applied with no refit to {plural(outcomes.patients, 'patient')} in {table.name}. The AUC has "
        f"DeLong's interval, and proportions Wilson's. {_CALIBRATION}"
    )
    if outcomes.is_repeated:
        text += " Rows were weighted so that each patient counts once, and the errors are robust."
    if not outcomes.emphasis.all():
        text += " Censoring was allowed for by inverse probability weights, with robust errors."
    return text
