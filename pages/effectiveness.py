"""Did the programme work?"""

from functools import partial

import streamlit as st

from medsel_core.ui.effect.design import remembered_design
from medsel_core.ui.effect.settings import chosen_effect
from medsel_core.ui.state.chosen_settings import DESIGN
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import offer_document, show_view
from medsel_core.ui.widgets.display import show_title, title_row
from medsel_core.ui.widgets.text import plain
from medsel_core.views.effect.report import effect_report
from medsel_core.views.effect.view import effect_view

show_title("Effectiveness")
table = study().table
if table is None:
    st.info("Open a table of patients seen at least twice, or the stroke school example. It needs no outcome column.")
    st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")
elif isinstance(design := remembered_design(table), str):
    study().choices[DESIGN] = None
    st.info(plain(design))
elif effect := chosen_effect(table, design):
    with title_row():
        offer_document(partial(effect_report, effect), "effectiveness")
    show_view(effect_view(effect), "effect")
    for note in effect.notes:
        st.caption(f":material/info: {plain(note)}")
