"""Which risk factors are worth collecting?"""

from functools import partial

import streamlit as st

from medsel_core.ui.methods import genetic
from medsel_core.ui.widgets.background import NotYet
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.results import fitted, require_cohort, show_result
from medsel_core.ui.widgets.scores import OWN_LIMITS, with_own_limits
from medsel_core.views.genetic.statements import trace_of
from medsel_core.views.genetic.view import sections
from medsel_core.workflows.catalogue import METHODS

VISIBLE = ["mutation_rate", "crossover_rate", "population_size", "generations", "hidden_units", "max_factors", "forced"]

show_title("Risk factors, by a genetic network")
method, cohort = METHODS["genetic"], require_cohort()
weights = st.sidebar.container()
settings, seed = settings_panel(method, cohort, VISIBLE, elsewhere=["q1", *OWN_LIMITS])
with weights:
    settings["q1"] = genetic.linked_weights(method)

live = partial(genetic.show_live, cohort)
result = searched = fitted(method, cohort, settings | {"factors": ()}, seed, live, slot="search")
if settings["factors"]:
    st.button("Back to the search's choice", icon=":material/undo:", on_click=genetic.adopt, args=(method, ()))
    result = fitted(method, cohort, settings, seed, slot="by hand")
result = with_own_limits(result, cohort, live)
trace = trace_of(result) or trace_of(searched)
if trace is None:  # several classes have a search each
    show_result(result)
    raise NotYet
trade_off = partial(genetic.show_trade_off, trace)
show_result(
    result,
    own=partial(sections, trace=trace),
    own_tabs=lambda shown: {"Trade-off": partial(trade_off, shown)},
)
