"""From pinned results to one document."""

from functools import partial

import streamlit as st

from medsel_core.render.documents import document_bytes
from medsel_core.render.figures import figures_zip
from medsel_core.ui.data.studies import offer_study
from medsel_core.ui.manuscript import show_pins
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import show_view
from medsel_core.ui.widgets.display import show_answer, show_title, title_row
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.views.manuscript.checklists import CHECKLISTS
from medsel_core.views.manuscript.document import BY, GUIDELINE, manuscript, outline, suited_checklist
from medsel_core.views.table_one import cohort_table_one, group_columns


def show_page() -> None:
    current = study()
    if not (current.table and current.pins):
        st.info("Nothing is pinned yet. On the page of any result, press Pin result, or Pin under a table or figure.")
        st.page_link("pages/choose.py", label="Choose a method", icon=":material/arrow_forward:")
        return
    cohort, fingerprint = current.cohort, current.table.fingerprint
    with st.sidebar:
        st.header("Settings")
        columns = {"options": group_columns(cohort) if cohort else [], "index": None, "placeholder": "Outcome or arm"}
        by = remembered(st.selectbox, BY, None, "Table 1 by", **columns)
        suited = suited_checklist(current.pins)
        lists = {"options": list(CHECKLISTS), "index": None, "placeholder": suited or "None"}
        guideline = remembered(st.selectbox, GUIDELINE, None, "Checklist", **lists)
    characteristics = cohort_table_one(cohort, by) if cohort and by else None
    document = manuscript(current.pins, fingerprint, list(current.history.values()), guideline, characteristics)
    with title_row():
        offer("Word manuscript", partial(document_bytes, document, "manuscript.docx"), "manuscript.docx")
        offer("Figures", partial(figures_zip, document), "figures.zip", help="As SVG, PDF and PNG, with their values.")
        offer_study(current)
    show_answer(outline(current.pins, document))
    with st.expander("Pinned results, in their order", expanded=True):
        show_pins(fingerprint)
    show_view(document.blocks, "manuscript")


show_title("Manuscript")
show_page()
