"""Where should I cut this marker?"""

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.stats.roc import roc_points
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_cautions, show_figure, show_table, show_title
from medsel_core.ui.widgets.remembered import open_tab, remembered
from medsel_core.ui.widgets.results import (
    fitted,
    require_cohort,
    show_performance,
    show_result,
    show_roc,
    show_stability,
)
from medsel_core.ui.widgets.scores import OWN_LIMITS, show_distributions, show_zone, with_own_limits
from medsel_core.ui.widgets.text import plain
from medsel_core.views.model.figures import overlaid_roc_figure
from medsel_core.wording import two_places
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.markers import (
    RANKING_IS_APPARENT,
    RankedMarker,
    comparison_table,
    rank_markers,
    ranking_notes,
    ranking_table,
)


def show_comparison(cohort: Cohort, ranked: list[RankedMarker]) -> None:
    by_name = {line.name: line for line in ranked}
    names = remembered(
        st.multiselect, "compared", list(by_name)[:3], "Markers", options=list(by_name), max_selections=6
    )
    chosen = [by_name[name] for name in names]
    curves = {
        f"{line.name}: AUC {two_places(line.marker.auc)}": roc_points(
            line.marker.oriented(cohort.sample), cohort.outcomes
        )
        for line in chosen
    }
    show_figure(overlaid_roc_figure(curves), "ROC curves of the markers")
    if len(chosen) > 1:
        st.caption("Paired DeLong tests, apparent. No difference shown does not mean that two markers are equal.")
        show_table(comparison_table(cohort, chosen), "Paired DeLong tests")


show_title("Markers")
method, cohort = METHODS["cutoff"], require_cohort()
settings, seed = settings_panel(method, cohort, ["marker", "rule", "zone", "target"], elsewhere=OWN_LIMITS)
result = fitted(method, cohort, settings, seed, slot="by rule")
result = with_own_limits(result, cohort, marker=result.model.selected_features_[0])
result = show_result(result)

view = open_tab(
    "markers", ["Cut-off and zone", "All markers", "Accuracy", "ROC", "Distributions", "Compare markers", "Stability"]
)
if view == "Cut-off and zone":
    show_zone(result)
elif view == "Accuracy":
    show_performance(result)
elif view == "ROC":
    show_roc(result)
elif view == "Stability":
    show_stability(result)
elif view == "Distributions":
    show_distributions(result)
elif ranked := computed("ranking", None, lambda: rank_markers(cohort), "Ranking"):
    if view == "All markers":
        show_table(ranking_table(ranked), "All markers")
        st.caption(plain(RANKING_IS_APPARENT))
        show_cautions(ranking_notes(cohort, ranked)[:5])
    else:
        show_comparison(cohort, ranked)
