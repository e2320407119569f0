"""The Recalibrate button, and then the new model in its place."""

from functools import partial

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.scoring.recalibration import recalibrate
from medsel_core.storage.model_file import checksum_of, model_bytes
from medsel_core.ui.predict.choosing import RECALIBRATED, Chosen
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.display import emphasis
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.text import plain
from medsel_core.views.external.statements import recalibration_sentences


def offer_to_recalibrate(chosen: Chosen, external: ExternalValidation) -> None:
    if len(external.risks) > 1:
        return
    model = recalibrated_from(chosen, external)
    if model:
        _offer_the_new_model(model, _new_name(chosen))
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
    study().recalibrated = _new_name(chosen), model
    st.rerun()


def recalibrated_from(chosen: Chosen, external: ExternalValidation) -> FrozenModel | None:
    """The model that was made from this one on just these patients. Another match of the file makes it stale."""
    latest = study().recalibrated
    if latest is None:
        return None
    done = latest[1].recalibrations[-1]
    is_current = (done.population, done.figures.auc) == (external.population, external.performance.auc)
    return latest[1] if is_current and done.parent_checksum == checksum_of(chosen.model) else None


def _new_name(chosen: Chosen) -> str:
    return f"{chosen.file_name.removesuffix('.json')}-recalibrated.json"


def _offer_the_new_model(model: FrozenModel, file_name: str) -> None:
    st.success(plain(recalibration_sentences(model)[0]), icon=":material/tune:")
    with st.container(horizontal=True):
        offer("Save the recalibrated model", partial(model_bytes, model), file_name, type=emphasis())
        if st.button("Use it, or print its card", icon=":material/arrow_forward:"):
            study().choices.update({"model": RECALIBRATED, "predict.view": "One patient"})
            st.switch_page("pages/predict.py")
