"""How many patients does a model need?"""

import streamlit as st

from medsel_core.stats.sample_size import sample_size
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.views.blocks import section
from medsel_core.views.sample_size import enough_patients, sample_size_view

show_title("Sample size")
with st.container(horizontal=True):
    about = "Count all that a search may choose from. A category counts its levels less one, and a spline three."
    parameters = remembered(
        st.number_input, "size.parameters", 10, "Candidate parameters", min_value=1, max_value=10**6, help=about
    )
    prevalence = remembered(
        st.number_input, "size.prevalence", 20.0, "Patients with the outcome, %", min_value=0.01, max_value=99.99
    )
    about = "From an earlier model of the same outcome. Without one, a cautious value is assumed."
    r2 = remembered(st.number_input, "size.r2", None, "Expected Cox-Snell R²", placeholder="Not known", help=about)
show_blocks(sample_size_view(sample_size(parameters, prevalence / 100, r2), is_assumed=r2 is None))
cohort = study().cohort
if cohort:
    show_blocks([section("The study in hand", [enough_patients(cohort)])])
