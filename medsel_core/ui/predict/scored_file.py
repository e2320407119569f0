"""A file of new patients on a page: the validation, its answers, and what can be taken away."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from medsel_core.data.table import Table
from medsel_core.scoring.answers import Scored, is_its_own_table, score_table, training_measurements
from medsel_core.scoring.external import ExternalValidation
from medsel_core.storage.model_file import model_bytes
from medsel_core.ui.predict.choosing import Chosen
from medsel_core.ui.predict.new_patients import new_patients
from medsel_core.ui.predict.recalibrating import offer_to_recalibrate, recalibrated_from
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import offer_document, show_blocks, show_view
from medsel_core.ui.widgets.display import emphasis, offer_table, title_row
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.saving import offer_card, offer_result
from medsel_core.views.blocks import Document
from medsel_core.views.external.report import external_report
from medsel_core.views.model.scored import scored_view

_PREVIEW_ROWS = 1000


@dataclass(frozen=True, eq=False)
class ScoredFile:
    table: Table
    scored: Scored
    options: tuple[str, ...] = ()  # of the command that does the same


def scored_file(chosen: Chosen, needs_outcome: bool = False) -> ScoredFile | None:
    """The form that opens a file and matches it to the model. None until the file can be scored."""
    model, table = chosen.model, new_patients(chosen.model, needs_outcome)
    if table is None:
        return None
    open_table = study().table
    key = table, model.predictor, model.labels, chosen.result is None, open_table
    return computed("scoring", key, partial(_scored, chosen, table, open_table), "Scoring")


def _scored(chosen: Chosen, table: Table, open_table: Table | None) -> ScoredFile:
    """Where the model's own table is at hand, its patients are looked for."""
    if chosen.result:
        name, training = chosen.result.cohort.table.name, chosen.result.cohort.X
    elif open_table and is_its_own_table(chosen.model, open_table):
        name, training = open_table.name, training_measurements(chosen.model, open_table)
    else:
        return ScoredFile(table, score_table(chosen.model, table))
    return ScoredFile(table, score_table(chosen.model, table, training), (f"--training={name}",))


def show_findings(chosen: Chosen, file: ScoredFile) -> None:
    """The verdict and its remedy, where the file validates the model; or else a count of the answers."""
    lead, *view = scored_view(file.scored, chosen.model)
    show_blocks([lead])
    with st.container():
        if file.scored.external:
            offer_to_recalibrate(chosen, file.scored.external)
    show_view(view, "predict.external")


def show_rows(file: ScoredFile) -> None:
    rows = file.scored.rows
    shown = {name: st.column_config.NumberColumn(format="%.3f") for name in rows if name.startswith("risk")}
    st.dataframe(rows.head(_PREVIEW_ROWS), hide_index=True, column_config=shown, placeholder="", alt="Scored patients")
    offer_table(rows, "Scored patients")


def offer_documents(chosen: Chosen, file: ScoredFile | None = None) -> None:
    """Report, card and model file. A model of this study has its whole report, with the validation as one part."""
    external = file and file.scored.external
    with title_row():
        if chosen.result:
            in_view = _validation_report(chosen, external, file) if file and external else None
            offer_result(chosen.result, [external] if external else [], in_view=in_view)
            return
        if file and external:
            offer_validation(chosen, external, file)
        else:
            offer_card(chosen.model)
        if not chosen.model.checksum:  # it is in no file yet
            offer("Model file", partial(model_bytes, chosen.model), chosen.file_name, type=emphasis())


def offer_validation(chosen: Chosen, external: ExternalValidation, file: ScoredFile) -> None:
    """The report that opens with the verdict, and the card that carries it."""
    offer_document(_validation_report(chosen, external, file), "validation")
    offer_card(chosen.model, [external])


def _validation_report(chosen: Chosen, external: ExternalValidation, file: ScoredFile) -> partial[Document]:
    remedy = recalibrated_from(chosen, external)
    return partial(external_report, external, chosen.model, file.table, chosen.file_name, file.options, remedy)
