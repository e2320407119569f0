"""The controls and views of the Risk factors page."""

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.search.genetic import Trace
from medsel_core.settings import find
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.controls import choice_name, control
from medsel_core.ui.widgets.display import halves, show_figure, show_table
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.results import key_of
from medsel_core.ui.widgets.text import plain
from medsel_core.views.genetic import figures
from medsel_core.views.genetic import statements as genetic
from medsel_core.workflows.catalogue import Method
from medsel_core.workflows.result import Result


def linked_weights(method: Method) -> float:
    """Q1, from two sliders that always add up to 1, above the formula that they weigh."""
    setting, name = find(method.estimator, "q1"), choice_name(method, "q1")
    q1 = round(control(setting, name, setting.default), 2)
    key, q2 = f"{study().identity}/{name}/q2", round(1 - q1, 2)
    if st.session_state.get(key, q2) != q2:
        st.session_state[key] = q2
    st.slider(
        "Q2: weight on low error",
        0.0,
        1.0,
        q2,
        step=setting.step,
        format="%g",
        key=key,
        on_change=lambda: study().choices.update({name: round(1 - st.session_state[key], 2)}),
    )
    st.latex(rf"\text{{fitness}} = {q1:.2f}\,\frac{{X_i}}{{X_n}} + {q2:.2f}\,\frac{{E_i}}{{E_n}}")
    st.caption("A list has $X_i$ of the $X_n$ factors and error $E_i$; $E_n$ is the error with all. The lowest wins.")
    return q1


def adopt(method: Method, factors: tuple[str, ...]) -> None:
    """No factors gives the choice back to the search."""
    study().choices[choice_name(method, "factors")] = list(factors)


def show_course(trace: Trace, cohort: Cohort) -> None:
    """While the search runs, its latest population; afterwards, any."""
    generation = -1
    left, right = halves()
    with left:
        show_figure(figures.convergence_figure(trace), "Convergence")
    with right:
        show_figure(figures.diversity_figure(trace), "Diversity")
    if trace.ending and (last := len(trace.generations) - 1):
        options = {"min_value": 0, "max_value": last, "help": "0 is the random start."}
        generation = remembered(st.slider, f"genetic.generation.{last}", last, "Population in generation", **options)
    st.caption("Each column is one list of factors, a chromosome; a filled cell is a factor that it includes.")
    show_figure(figures.population_figure(trace, cohort, generation), "Population")


def show_search(trace: Trace, result: Result) -> None:
    st.markdown(plain(genetic.course(trace)))
    show_course(trace, result.cohort)


def show_trade_off(trace: Trace, result: Result) -> None:
    cohort, own = result.cohort, result.settings["factors"]
    # A new key after each click forgets the selection, so that the same point can be clicked again later.
    key = f"front/{study().identity}/{study().choices.get('genetic.clicks', 0)}"
    figure = figures.front_figure(trace, cohort, own)
    event = show_figure(figure, "Pareto front", key=key, on_select="rerun", selection_mode="points")
    clicked = {point["x"] for point in event.selection.points if "customdata" in point}
    for tried in trace.front:
        if len(tried.subset) in clicked:
            adopt(result.method, () if tried == trace.best else genetic.names_of(tried, cohort))
            study().choices["genetic.clicks"] = study().choices.get("genetic.clicks", 0) + 1
            st.rerun()
    at_limit = len(trace.best.subset) == result.settings["max_factors"]
    st.caption(
        "The Pareto front: no list tried was both as short and as good as one of these. Click a point to use that "
        "list. These errors (mean squared) are flattered by the search; trust the validated figures."
        + (" The list is as long as “Most factors” allows." if at_limit else "")
    )
    show_table(genetic.front_table(trace, cohort), "Lists on the Pareto front")


def show_effects(result: Result) -> None:
    show_figure(figures.effects_figure(genetic.effects(result), result.cohort.labels), "Effects on risk")
    st.caption(
        "The model's mean risk if every patient had this value and kept their other factors, strongest factor first. "
        "It shows association in these patients, not cause. A factor that acts only with another can look flat."
    )


def show_against_all(result: Result) -> None:
    if not result.validation:
        st.caption("This needs the validation.")
        return
    key = key_of(genetic.all_factors_settings(result), result.seed)
    if full := computed("genetic/all", key, lambda: genetic.with_all_factors(result), "Validating with all factors"):
        st.markdown(plain(genetic.against_all_factors(result, full)))
        titles = "ROC against all factors", "Calibration against all factors"
        for column, figure, title in zip(halves(), figures.all_factors_figures(result, full), titles, strict=True):
            with column:
                show_figure(figure, title)
