"""Where should I cut this marker?"""

import streamlit as st

from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.results import fitted, require_cohort, show_result
from medsel_core.ui.widgets.scores import OWN_LIMITS, with_own_limits
from medsel_core.workflows.catalogue import METHODS

show_title("Markers")
method, cohort = METHODS["cutoff"], require_cohort()
settings, seed = settings_panel(method, cohort, ["marker", "rule", "zone", "target"], elsewhere=OWN_LIMITS)
result = fitted(method, cohort, settings, seed, slot="by rule")
result = with_own_limits(result, cohort, marker=result.model.selected_features_[0])
show_result(result)
st.page_link("pages/regression.py", label="Does a marker add to what is known?", icon=":material/arrow_forward:")
