"""Which rules describe my patients?"""

import streamlit as st

from medsel_core.ui.methods.rules import own_cuts, show_rules
from medsel_core.ui.methods.rules_sets import show_beta, show_modes, show_reducts, show_regions
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.results import (
    fitted,
    require_cohort,
    show_performance,
    show_result,
    show_roc,
    show_stability,
)
from medsel_core.workflows.catalogue import METHODS

VIEWS = {
    "Rules": show_rules,
    "Accuracy": show_performance,
    "ROC": show_roc,
    "Regions": show_regions,
    "Reducts": show_reducts,
    "Against beta": show_beta,
    "Modes": show_modes,
    "Stability": show_stability,
}

show_title("Rules")
method, cohort = METHODS["rules"], require_cohort()
if cohort.too_few:  # a table this small is for teaching: open it unweighted, at its blocks
    study().choices.setdefault("rules.preset", "published")
    study().choices.setdefault("rules.view", "Regions")
settings, seed = settings_panel(method, cohort, ["beta", "mode"], elsewhere=["own_cuts"])
with st.sidebar:
    settings["own_cuts"] = own_cuts(cohort)
result = show_result(fitted(method, cohort, settings, seed))
VIEWS[open_tab("rules", list(VIEWS))](result)
