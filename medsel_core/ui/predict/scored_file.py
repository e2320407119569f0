"""A file of patients on the Predict page: its answers, the validation, and what can be taken away."""

from functools import partial

import pandas as pd
import streamlit as st

from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.scoring.answers import score_table, training_measurements
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.recalibration import recalibrate
from medsel_core.storage.model_file import checksum_of, model_bytes
from medsel_core.ui.predict.choosing import RECALIBRATED, Chosen
from medsel_core.ui.predict.new_patients import new_patients
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import offer_document, show_blocks, show_view
from medsel_core.ui.widgets.display import emphasis, offer_table, title_row
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.saving import offer_card, offer_result
from medsel_core.ui.widgets.text import plain
from medsel_core.views.external.report import external_report
from medsel_core.views.model.scored import scored_view

_PREVIEW_ROWS = 1000


def show_file(chosen: Chosen) -> None:
    answer = st.container()
    model, table, scored = chosen.model, new_patients(chosen.model), None
    if table:
        own = _own_table(chosen)
        key = table, model.predictor, model.labels, chosen.result is None, own
        scored = computed("scoring", key, lambda: score_table(model, table, _training(chosen, own)), "Scoring")
    if scored is None:
        offer_documents(chosen)
        return
    offer_documents(chosen, scored.external, table)
    lead, *view = scored_view(scored, model)
    with answer:
        show_blocks([lead])
        if scored.external:
            _offer_to_recalibrate(chosen, scored.external)
    show_view(view, "predict.external")
    shown = {"risk": st.column_config.NumberColumn(format="%.3f")}
    st.dataframe(
        scored.rows.head(_PREVIEW_ROWS), hide_index=True, column_config=shown, placeholder="", alt="Scored patients"
    )
    offer_table(scored.rows, "Scored patients")


def _own_table(chosen: Chosen) -> Table | None:
    """The table on the Data page, if a model from a file was made from it."""
    table, origin = study().table, chosen.model.derivation
    if chosen.result or not (table and origin and table.name == origin.table):
        return None
    return None if chosen.model.lacking(table) else table


def _training(chosen: Chosen, own: Table | None) -> pd.DataFrame | None:
    if chosen.result:
        return chosen.result.cohort.X
    return training_measurements(chosen.model, own) if own else None


def offer_documents(chosen: Chosen, external: ExternalValidation | None = None, table: Table | None = None) -> None:
    """Report, card and model file, with the validation on `table` where there is one."""
    model, validations = chosen.model, [external] if external else []
    report = partial(external_report, external, model, table, chosen.file_name) if external and table else None
    with title_row():
        if chosen.result:
            offer_result(chosen.result, validations, in_view=report)
            return
        if report:
            offer_document(report, "validation")
        offer_card(model, validations)
        if not model.checksum:  # it is in no file yet
            offer("Model file", partial(model_bytes, model), chosen.file_name, type=emphasis())


def _offer_to_recalibrate(chosen: Chosen, external: ExternalValidation) -> None:
    if len(external.risks) > 1:
        return
    about = "Makes a new model whose risks fit these patients. Its answers do not change, and this model stays."
    looks = emphasis() if external.verdict == "needs recalibrating" else "secondary"
    if not st.button("Recalibrate", icon=":material/tune:", type=looks, help=about):
        return
    try:
        model = recalibrate(chosen.model, external, chosen.file_name, checksum_of(chosen.model))
    except InputError as error:
        st.error(plain(error))
        return
    current = study()
    current.recalibrated = f"{chosen.file_name.removesuffix('.json')}-recalibrated.json", model
    current.choices.update({"model": RECALIBRATED, "predict.view": "One patient"})
    st.switch_page("pages/predict.py")
