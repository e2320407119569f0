"""Which score can I add up at the bedside?"""

import streamlit as st

from medsel_core.ui.methods.points import DRAWN_HERE, own_settings, show_editor
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.results import fitted, require_cohort, show_result
from medsel_core.ui.widgets.scores import OWN_LIMITS, with_own_limits
from medsel_core.workflows.catalogue import METHODS

VISIBLE = ["max_measurements", "max_bands", "max_points", "forced", "excluded"]

show_title("Points")
method, cohort = METHODS["points"], require_cohort()
settings, seed = settings_panel(method, cohort, VISIBLE, elsewhere=[*DRAWN_HERE, *OWN_LIMITS])
result = fitted(method, cohort, settings | own_settings(cohort), seed, slot="by rule")
result = with_own_limits(result, cohort)
show_result(result, own_tabs=lambda shown: {"Edit the score": lambda _: show_editor(shown)})
st.page_link("pages/frontier.py", label="What does each measurement buy?", icon=":material/arrow_forward:")
