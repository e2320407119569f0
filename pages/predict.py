"""Use a model on one new patient, or on a file of them."""

import streamlit as st

from medsel_core.render.html import NOT_A_DEVICE
from medsel_core.ui.predict.choosing import choose_model
from medsel_core.ui.predict.one_patient import show_one_patient
from medsel_core.ui.predict.scored_file import offer_documents, show_file
from medsel_core.ui.widgets.background import NotYet
from medsel_core.ui.widgets.display import show_cautions, show_lines, show_title
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.text import plain
from medsel_core.views.by_outcome import views_for
from medsel_core.views.external.statements import recalibration_sentences

show_title("Predict")
chosen = choose_model()
if chosen is None:
    st.info("Make a model on one of the Methods pages, or open a model file in the sidebar.")
    raise NotYet
model = chosen.model
st.markdown(plain(f"{chosen.title}: {model.predictor.summary(model.labels)}"))
if model.derivation:
    validated = model.derivation.validated
    st.caption(plain(f"{views_for(validated).trust(validated, model.labels)} {NOT_A_DEVICE}"))
for sentence in recalibration_sentences(model):
    st.info(plain(sentence), icon=":material/tune:")
show_cautions(model.cautions)
with st.expander("The model in full"):
    show_lines(model.printed)
if open_tab("predict", ["One patient", "A file of patients"]) == "One patient":
    offer_documents(chosen)
    show_one_patient(model)
else:
    show_file(chosen)
