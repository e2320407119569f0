"""Which risk factors are worth collecting?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from medsel_core.ui.methods import genetic
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.results import fitted, require_cohort, show_performance, show_result, show_stability
from medsel_core.ui.widgets.scores import OWN_LIMITS, show_zone, with_own_limits
from medsel_core.views.genetic.statements import trace_of
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import Result

VISIBLE = ["mutation_rate", "crossover_rate", "population_size", "generations", "hidden_units", "max_factors", "forced"]

show_title("Risk factors")
method, cohort = METHODS["genetic"], require_cohort()
weights = st.sidebar.container()
settings, seed = settings_panel(method, cohort, VISIBLE, elsewhere=["q1", *OWN_LIMITS])
with weights:
    settings["q1"] = genetic.linked_weights(method)

live = partial(genetic.show_course, cohort=cohort)
result = searched = fitted(method, cohort, settings | {"factors": ()}, seed, live, slot="search")
if settings["factors"]:
    st.button("Back to the search's choice", icon=":material/undo:", on_click=genetic.adopt, args=(method, ()))
    result = fitted(method, cohort, settings, seed, slot="by hand")
result = with_own_limits(result, cohort, live)
result = show_result(result)
trace = trace_of(result) or trace_of(searched)
assert trace

views: dict[str, Callable[[Result], None]] = {
    "Trade-off": partial(genetic.show_trade_off, trace),
    "Effects": genetic.show_effects,
    "Stability": show_stability,
    "Against all factors": genetic.show_against_all,
    "Accuracy": show_performance,
    "Search": partial(genetic.show_search, trace),
    "Network and zone": show_zone,
}
views[open_tab("risk_factors", list(views))](result)
