"""Use a model on one new patient, or on a file of them."""

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.render.html import NOT_A_DEVICE
from medsel_core.scoring.answers import score_table
from medsel_core.scoring.frozen import FrozenModel, freeze
from medsel_core.storage.model_file import read_model
from medsel_core.ui.predict.new_patients import new_patients
from medsel_core.ui.predict.one_patient import show_one_patient
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import NotYet, computed
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.display import offer_table, show_cautions, show_lines, show_title, title_row
from medsel_core.ui.widgets.remembered import open_tab, remembered
from medsel_core.ui.widgets.results import validated_behind
from medsel_core.ui.widgets.saving import offer_card, offer_result
from medsel_core.ui.widgets.text import plain
from medsel_core.ui.widgets.uploads import take_upload
from medsel_core.views.by_outcome import views_for
from medsel_core.views.model.scored import scored_view
from medsel_core.workflows.result import Result

FROM_FILE, PREVIEW_ROWS = "file", 1000


def choose_model() -> tuple[FrozenModel | None, Result | None]:
    current = study()
    with st.sidebar:
        st.header("Model")
        picker = st.container()
        if upload := take_upload("Or open a model file", "model", ["json"]):
            try:
                current.model_file, current.choices["model"] = (upload[0], read_model(*upload)), FROM_FILE
            except InputError as error:
                st.error(plain(error))
    usable = {name: r for name, r in current.results.items() if not (r.was_stopped or r.cohort.too_few)}
    titles = {
        name: r.method.title if name == r.method.name else f"{r.method.title} (as compared)"
        for name, r in usable.items()
    } | ({FROM_FILE: current.model_file[0]} if current.model_file else {})
    if not titles:
        return None, None
    with picker:
        name = remembered(
            st.selectbox, "model", list(titles)[-1], "Model to use", options=list(titles), format_func=titles.get
        )
    if current.model_file and name == FROM_FILE:
        return current.model_file[1], None
    result = validated_behind(usable[name])
    if result.validated is None:
        raise NotYet
    return freeze(result), result


def show_file(model: FrozenModel, result: Result | None) -> None:
    table = new_patients(model)
    if table is None:
        return
    scored = computed(
        "scoring",
        (table, model.predictor, model.labels, result is None),
        lambda: score_table(model, table, result.cohort.X if result else None),
        "Scoring",
    )
    if scored is None:
        return
    show_blocks(scored_view(scored, model))
    if scored.external:
        with title_row():
            if result:
                offer_result(result, [scored.external])
            else:
                offer_card(model, [scored.external])
    shown = {"risk": st.column_config.NumberColumn(format="%.3f")}
    st.dataframe(
        scored.rows.head(PREVIEW_ROWS), hide_index=True, column_config=shown, placeholder="", alt="Scored patients"
    )
    offer_table(scored.rows, "Scored patients")


show_title("Predict")
model, result = choose_model()
if model is None:
    st.info("Make a model on one of the Methods pages, or open a model file in the sidebar.")
    raise NotYet
st.markdown(plain(model.predictor.summary(model.labels)))
if model.derivation:
    validated = model.derivation.validated
    st.caption(plain(f"{views_for(validated).trust(validated, model.labels)} {NOT_A_DEVICE}"))
show_cautions(model.cautions)
with st.expander("The model in full"):
    show_lines(model.printed)
if open_tab("predict", ["One patient", "A file of patients"]) == "One patient":
    show_one_patient(model)
else:
    show_file(model, result)
