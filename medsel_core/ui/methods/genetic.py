"""The controls and views of the Risk factors page."""

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.search.genetic import Trace
from medsel_core.settings import find
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import show_blocks, show_chart
from medsel_core.ui.widgets.controls import choice_name, control
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.views.blocks import Figure, Section
from medsel_core.views.genetic.statements import names_of
from medsel_core.views.genetic.view import course
from medsel_core.workflows.catalogue import Method
from medsel_core.workflows.result import Result


def linked_weights(method: Method) -> float:
    """Q1, from two sliders that always add up to 1, above the formula that they weigh."""
    setting, name = find(method.estimator, "q1"), choice_name(method, "q1")
    q1 = control(setting, name, setting.default)
    q2 = study().choices["genetic.q2"] = round(1 - q1, 10)

    def follow_q2() -> None:
        study().choices[name] = round(1 - study().choices["genetic.q2"], 10)

    limits = {"min_value": 0.0, "max_value": 1.0, "step": setting.step, "format": "%g"}
    remembered(st.slider, "genetic.q2", q2, "Q2: weight on low error", on_change=follow_q2, **limits)
    st.latex(rf"\text{{fitness}} = {q1:g}\,\frac{{X_i}}{{X_n}} + {q2:g}\,\frac{{E_i}}{{E_n}}")
    st.caption("A list has $X_i$ of the $X_n$ factors and error $E_i$; $E_n$ is the error with all. The lowest wins.")
    return q1


def adopt(method: Method, factors: tuple[str, ...]) -> None:
    """No factors gives the choice back to the search."""
    study().choices[choice_name(method, "factors")] = list(factors)


def show_trade_off(trace: Trace, result: Result, tab: Section) -> None:
    """A click on a point of the front picks that list."""
    front, *rest = tab.contents()
    assert isinstance(front, Figure)
    # A new key after each click forgets the selection, so that the same point can be clicked again later.
    clicks = study().choices.get("genetic.clicks", 0)
    event = show_chart(front, key=f"front/{study().identity}/{clicks}", on_select="rerun", selection_mode="points")
    clicked = {point["x"] for point in event.selection.points if "customdata" in point}
    for tried in trace.front:
        if len(tried.subset) in clicked:
            adopt(result.method, () if tried == trace.best else names_of(tried, result.cohort))
            study().choices["genetic.clicks"] = clicks + 1
            st.rerun()
    st.caption("Click a point to use that list.")
    show_blocks(rest)


def show_live(cohort: Cohort, trace: Trace) -> None:
    show_blocks(course(trace, cohort))
