"""Which rules describe my patients?"""

import streamlit as st

from medsel_core.ui.methods.rules import own_cuts, show_rules
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.results import fitted, require_cohort, show_result
from medsel_core.ui.widgets.scores import OWN_LIMITS, with_own_limits
from medsel_core.workflows.catalogue import METHODS

show_title("Rules")
method, cohort = METHODS["rules"], require_cohort()
if cohort.too_few:  # a table this small is for teaching: open it unweighted, at its blocks
    study().choices.setdefault("rules.preset", "published")
    study().choices.setdefault("rules.view", "Regions")
settings, seed = settings_panel(method, cohort, ["beta", "mode"], elsewhere=["own_cuts", *OWN_LIMITS])
with st.sidebar:
    settings["own_cuts"] = own_cuts(cohort)
result = with_own_limits(fitted(method, cohort, settings, seed), cohort)
show_result(result, own_tabs=lambda shown: {"Rules": lambda _: show_rules(shown)})
