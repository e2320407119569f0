"""Use a model on one new patient, or on a file of them."""

import streamlit as st

from medsel_core.ui.predict.model_in_use import describe_model, require_model
from medsel_core.ui.predict.one_patient import show_one_patient
from medsel_core.ui.predict.scored_file import offer_documents, scored_file, show_findings, show_rows
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.remembered import open_tab

show_title("Predict")
chosen = require_model()
describe_model(chosen)
if open_tab("predict", ["One patient", "A file of patients"]) == "One patient":
    offer_documents(chosen)
    show_one_patient(chosen.model)
else:
    answer = st.container()
    file = scored_file(chosen)
    offer_documents(chosen, file)
    if file:
        with answer:
            show_findings(chosen, file)
            if file.scored.external:
                st.subheader("The file, and its answers", anchor=False)
        show_rows(file)
