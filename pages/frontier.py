"""What do I lose if I drop a measurement?"""

from functools import partial

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.settings import resolve
from medsel_core.ui.methods.adopting import offer_to_open, open_method
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import offer_document, show_blocks, show_chart
from medsel_core.ui.widgets.controls import seed_control
from medsel_core.ui.widgets.display import show_title, title_row
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.results import require_cohort
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import Figure
from medsel_core.views.points.frontier import frontier_report, frontier_view
from medsel_core.wording import exact, listing
from medsel_core.workflows.frontier.steps import Frontier, frontier


def ask_costs(cohort: Cohort) -> tuple[str, ...]:
    about = "In money, minutes or invasiveness. A measurement that you do not name costs 1."
    options = {"options": list(cohort.X), "placeholder": "None", "help": about}
    costs = []
    for name in remembered(st.multiselect, "frontier.priced", [], "Measurements with a cost", **options):
        cost = remembered(st.number_input, f"frontier.cost.{name}", 1.0, plain(f"Cost of {name}"), min_value=0.0)
        costs.append(f"{name}={exact(cost)}")
    return tuple(costs)


def show_steps(found: Frontier, figure: Figure) -> None:
    plans = [resolve(found.method.estimator, step.settings) for step in found.steps]
    event = show_chart(figure, on_select="rerun", selection_mode="points")
    for point in event.selection.points:
        if "customdata" in point:
            open_method(found.method, plans[point["point_index"]], found.seed)
    if not plans:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {place: listing(step.features) for place, step in enumerate(found.steps)}
        usual = min(names, key=lambda place: abs(found.steps[place].cost - found.recommended.cost))
        label = "Click a step to open its score, or choose it here"
        place = remembered(st.selectbox, "frontier.step", usual, label, options=list(names), format_func=names.get)
        offer_to_open("Open this score", found.method, plans[place], found.seed)


def show_frontier(cohort: Cohort) -> None:
    with st.sidebar:
        st.header("Settings")
        costs, seed = ask_costs(cohort), seed_control()
    found = computed("frontier", (costs, seed), partial(frontier, cohort, costs, seed), "Validating each step", 0)
    if found is None:
        return
    with title_row():
        offer_document(partial(frontier_report, found), "frontier")
    for block in frontier_view(found):
        if isinstance(block, Figure):
            show_steps(found, block)
        else:
            show_blocks([block])


show_title("Frontier")
show_frontier(require_cohort())
