"""Which few markers work best together?"""

import streamlit as st

from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_figure, show_table, show_title
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.results import (
    fitted,
    require_cohort,
    show_performance,
    show_result,
    show_roc,
    show_stability,
)
from medsel_core.ui.widgets.scores import OWN_LIMITS, show_distributions, show_zone, with_own_limits
from medsel_core.views.markers.panel_figures import cumulative_figure
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.panels import combinations_table, cumulative_curve
from medsel_core.workflows.result import Result


def show_sizes(result: Result) -> None:
    cohort, seed = result.cohort, result.seed
    clip, shrinkage, candidates = (result.settings[name] for name in ("clip", "shrinkage", "candidates"))
    st.markdown("**Cumulative parameters:** how each group fares as markers are added")
    curve = computed(
        "cumulative", (clip, shrinkage, seed), lambda: cumulative_curve(cohort, clip, shrinkage, seed), "Adding markers"
    )
    if curve:
        show_figure(cumulative_figure(curve, cohort.labels), "Cumulative parameters")
    st.markdown(f"**Best combinations of each size,** among the best {candidates} markers")
    key = clip, shrinkage, candidates, seed
    table = computed("combinations", key, lambda: combinations_table(cohort, *key), "Trying every combination")
    if table is not None:
        st.caption(
            "The best of many combinations is flattered by having won. For an honest figure, choose the search "
            "“Try every combination” and set “Most markers”: the whole search is then repeated in every fold."
        )
        show_table(table, "Best combinations")


VIEWS = {
    "Formula and zone": show_zone,
    "Panel size": show_sizes,
    "Accuracy": show_performance,
    "ROC": show_roc,
    "Distributions": show_distributions,
    "Stability": show_stability,
}

show_title("Panels")
method, cohort = METHODS["panel"], require_cohort()
settings, seed = settings_panel(method, cohort, ["max_markers", "search", "rule", "zone"], elsewhere=OWN_LIMITS)
result = fitted(method, cohort, settings, seed, slot="by rule")
result = with_own_limits(result, cohort)
result = show_result(result)
VIEWS[open_tab("panels", list(VIEWS))](result)
