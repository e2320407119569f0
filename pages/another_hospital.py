"""Does the model hold in another hospital?"""

import streamlit as st

from medsel_core.ui.predict.choosing import Chosen
from medsel_core.ui.predict.model_in_use import describe_model, require_model
from medsel_core.ui.predict.scored_file import ScoredFile, offer_validation, scored_file, show_findings, show_rows
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.display import show_answer, show_cautions, show_title, title_row
from medsel_core.ui.widgets.saving import offer_result
from medsel_core.views.centres.view import held_out_sections


def show_answer_so_far(chosen: Chosen, file: ScoredFile | None) -> None:
    if file and file.scored.external:
        with title_row():
            offer_validation(chosen, file.scored.external, file)
        show_findings(chosen, file)
    elif chosen.model.derivation is None:
        show_answer("A model that was saved from Python does not know its outcome, so it cannot be validated here.")
    elif file and file.scored.why_not_validated not in file.table.cautions:  # or else the form asks it
        show_answer(f"{file.table.name} does not validate the model yet.")
        show_cautions([file.scored.why_not_validated])
    elif opened := study().new_patients:
        show_answer(f"{opened.upload[0]} does not fit the model yet: settle what is asked below.")
    elif chosen.result and (sections := held_out_sections(chosen.result)):
        with title_row():
            offer_result(chosen.result)
        show_blocks(block for section in sections for block in section.contents())
    else:
        show_answer("Does the model hold elsewhere? Open another hospital's patients, with their outcomes.")
        st.caption("If your own table holds several centres or years, name that column on the Data page instead.")


show_title("Another hospital")
chosen = require_model()
answer = st.container()
st.subheader("The other hospital's patients", anchor=False)
file = scored_file(chosen, needs_outcome=True)
with answer:
    show_answer_so_far(chosen, file)
st.subheader("The model", anchor=False)
describe_model(chosen)
if file:
    st.subheader("Its answer for each patient", anchor=False)
    show_rows(file)
