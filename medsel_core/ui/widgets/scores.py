"""The user's own limits on a score."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.cut import Limits
from medsel_core.ui.widgets.controls import set_idle
from medsel_core.ui.widgets.remembered import remembered, reset_on_change
from medsel_core.ui.widgets.results import fitted
from medsel_core.workflows.result import Result, move_limits
from medsel_core.workflows.score_scale import ScoreView

OWN_LIMITS = ("cutoff", "zone_low", "zone_high")
_RULE_SETTINGS = ("rule", "zone", "target")


def with_own_limits(result: Result, cohort: Cohort, live: Callable[[Any], None] | None = None, **fixed: Any) -> Result:
    """Offer the limits in the sidebar, and move the cut to them.

    Limits belong to one score. `fixed` holds the settings that make every fold use it; they cost one fit, in the
    slot "fit", so give `result` another.
    """
    if cohort.outcomes.classes > 2:
        return result
    view = ScoreView.of(result)
    basis = view and hash((view.labels, view.cut.sign, view.score.tobytes()))
    notice = "The limits that you set by hand were reset, because the outcome or the score has changed."
    reset_on_change(f"{result.method.name}.limits.", basis, notice)
    with st.sidebar:
        limits = _own_limits(result)
    if view is None:
        set_idle(result.method, _RULE_SETTINGS, "This model has no scale on which to place a limit.")
    else:
        set_idle(result.method, _RULE_SETTINGS, "Your own limits take its place." if limits else "")
    if limits and any(result.settings[name] != value for name, value in fixed.items()):
        result = fitted(result.method, cohort, {**result.settings, **fixed}, result.seed, live)
    return move_limits(result, Limits(**limits))


def _own_limits(result: Result) -> dict[str, Any]:
    """Limits that the user moved or rounded, starting from those of `result`; nothing unless they ask."""
    view = ScoreView.of(result)
    scope = f"{result.method.name}.limits.{result.model.selected_features_}"
    if view is None:
        st.caption("This model has no scale to cut, so the cut-off rule and the zone do nothing.")
        return {}
    if not remembered(st.toggle, scope, False, "Move or round the limits"):
        return {}
    st.caption("Once you move a limit, the cut-off rule no longer sets it.")
    low, high = view.span
    places = 2 - math.floor(math.log10(high - low) + 0.3)
    if view.cut.is_whole:
        places = min(places, 0)
    step, cutoff = 10.0**-places, view.cut.cutoff or 0.0
    ends = {"min_value": round(low - step, places), "max_value": round(high + step, places)}
    starts = {"cutoff": ("Cut-off", cutoff)}
    if view.cut.zone:
        starts |= {"zone_low": ("Zone from", view.cut.zone[0]), "zone_high": ("Zone to", view.cut.zone[1])}
    return {
        name: round(remembered(st.slider, f"{scope}.{name}", start, label, step=step, format="%g", **ends), 12)
        for name, (label, start) in starts.items()
    }
