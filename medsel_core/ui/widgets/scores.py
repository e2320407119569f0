"""The views and limits of one score, shared by the Markers and Panels pages."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.cut import Limits
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.display import show_figure, show_lines, show_table
from medsel_core.ui.widgets.remembered import remembered, reset_on_change
from medsel_core.ui.widgets.results import fitted, key_of
from medsel_core.ui.widgets.text import plain
from medsel_core.views.model import score_figures as figures
from medsel_core.wording import number
from medsel_core.workflows.result import Result, move_limits
from medsel_core.workflows.score_scale import ScoreView

OWN_LIMITS = ("cutoff", "zone_low", "zone_high")


def with_own_limits(result: Result, cohort: Cohort, live: Callable[[Any], None] | None = None, **fixed: Any) -> Result:
    """Offer the limits in the sidebar, and move the cut to them.

    Limits belong to one score. `fixed` holds the settings that make every fold use it; they cost one fit, in the
    slot "fit", so give `result` another.
    """
    view = ScoreView.of(result)
    basis = view and hash((view.labels, view.cut.sign, view.score.tobytes()))
    notice = "The limits that you set by hand were reset, because the outcome or the score has changed."
    reset_on_change(f"{result.method.name}.limits.", basis, notice)
    with st.sidebar:
        limits = _own_limits(result)
    if limits and any(result.settings[name] != value for name, value in fixed.items()):
        result = fitted(result.method, cohort, {**result.settings, **fixed}, result.seed, live)
    return move_limits(result, Limits(**limits))


def _own_limits(result: Result) -> dict[str, Any]:
    """Limits that the user moved or rounded, starting from those of `result`; nothing unless they ask."""
    view = ScoreView.of(result)
    scope = f"{result.method.name}.limits.{result.model.selected_features_}"
    if view is None or not remembered(st.toggle, scope, False, "Move or round the limits"):
        return {}
    low, high = view.span
    places = 2 - math.floor(math.log10(high - low) + 0.3)
    step, cutoff = 10.0**-places, view.cut.cutoff or 0.0
    ends = {"min_value": round(low - step, places), "max_value": round(high + step, places)}
    starts = {"cutoff": ("Cut-off", cutoff)}
    if view.cut.zone:
        starts |= {"zone_low": ("Zone from", view.cut.zone[0]), "zone_high": ("Zone to", view.cut.zone[1])}
    return {
        name: round(remembered(st.slider, f"{scope}.{name}", start, label, step=step, format="%g", **ends), 12)
        for name, (label, start) in starts.items()
    }


def show_zone(result: Result) -> None:
    if view := ScoreView.of(result):
        show_figure(figures.integral_figure(view), "Integral PDFs and risk zone")
        st.caption(
            "Integral PDFs (cumulative distribution functions) of the two groups, in these same patients. "
            "They cross at X_cr, where both kinds of error are equally likely. The curves are smoothed: where many "
            "patients share a value, they differ from the counts under Accuracy."
        )
    show_lines(result.predictor.lines(result.cohort.labels))
    if view and result.settings["cutoff"] is None:
        _show_cutoff_interval(result, view)


def _show_cutoff_interval(result: Result, view: ScoreView) -> None:
    rule, target, seed = result.settings["rule"], result.settings["target"], result.seed
    key = key_of(result.settings, seed)
    limits = computed(
        f"{result.method.name}/interval", key, lambda: view.cutoff_interval(rule, target, seed), "Resampling", 0
    )
    if limits:
        low, high = (number(limit, 4) for limit in limits)
        sentence = f"In another sample like this one, the cut-off for {view.name} could lie from {low} to {high}"
        st.caption(plain(f"{sentence} (95% interval, 2,000 patient resamples)."))


def show_distributions(result: Result) -> None:
    view = ScoreView.of(result)
    if view is None:
        st.caption("These views need a number that varies; choose such a marker.")
        return
    st.caption("Every view here is apparent: it describes these same patients.")
    st.markdown("**Densities**")
    show_figure(figures.density_figure(view), "Densities")
    st.markdown("**Sensitivity and specificity against the threshold**")
    show_figure(figures.rates_figure(view), "Sensitivity and specificity")
    st.markdown("**Membership functions**")
    show_figure(figures.membership_figure(view), "Membership functions")
    st.markdown("**Threshold methods side by side**")
    show_table(view.rules_table(result.settings["target"]), "Threshold methods")
