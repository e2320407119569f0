"""Does the model hold in another hospital?"""

import streamlit as st

from medsel_core.ui.predict.model_in_use import require_model
from medsel_core.ui.predict.scored_file import show_file
from medsel_core.ui.widgets.display import show_title

show_title("Another hospital")
st.caption(
    "Test a model on another hospital's patients, whose outcome is known. "
    "If your own table holds several centres, name their column on the Data page instead."
)
show_file(require_model())
