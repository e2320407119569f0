"""The report of an external validation, from a model file and a table alone."""

from collections.abc import Sequence

import pandas as pd

from medsel_core.data.table import Table as PatientTable
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.views import report
from medsel_core.views.blocks import Block, Document, Printed, Table, section
from medsel_core.views.external.statements import ONLY_IF_NEW, recalibration_sentences
from medsel_core.views.external.view import external_view
from medsel_core.wording import plural

_METHOD = (
    "The model was applied as it was saved, with no refit. The AUC has DeLong's interval, and proportions Wilson's. "
    "Calibration is the observed over the expected risk, the intercept of a logistic model with the predicted log odds "
    "as an offset, and the slope on those log odds, each with a Wald interval, and a natural spline with its band. "
    "Where a patient has several rows, or follow-up is censored, rows are weighted and the errors are robust. "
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
    flow = {
        "Rows in the table": len(table.frame),
        "Rows that the figures leave out": len(table.frame) - external.population.rows,
        "Patients analysed": external.outcomes.patients,
    }
    counts = pd.DataFrame({"Step": flow.keys(), "Number": map("{:,}".format, flow.values())})
    made = f"The model was made from {plural(origin.patients, 'patient')} in {origin.table}. {origin.credit}"
    described: list[Block] = [
        made,
        report.how(model.method, model.form),
        *recalibration_sentences(model),
        Printed(model.printed),
    ]
    remedy: list[Block] = (
        [*recalibration_sentences(recalibrated), Printed(recalibrated.printed)] if recalibrated else []
    )
    return report.study_report(
        f"External validation of a {model.method.title.lower()}: {origin.roles.outcome}",
        [*external_view(external, model), section("Recalibration", remedy)],
        participants=[Table("Patient flow", counts), *external.notes],
        ledger=report.ledger(table, model.completed(table).notes),
        methods=[_METHOD, section("The model", described)],
        limits=[*_LIMITS, *model.cautions],
        reproducing=report.reproduction(table, ["predict", model_file], [*options, "--output=scored.csv"], None),
    )
