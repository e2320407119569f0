"""What are the adjusted ratios, and does a new marker add anything?"""

from functools import partial

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.ui.methods.regression import ask_plan, ask_terms
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import offer_document, show_view
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title, title_row
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.results import fitted, require_cohort, show_result
from medsel_core.ui.widgets.scores import OWN_LIMITS, with_own_limits
from medsel_core.views.regression.view import regression_report, regression_view
from medsel_core.workflows.catalogue import REGRESSION
from medsel_core.workflows.history import Trial
from medsel_core.workflows.regress.analysis import regress

RATIOS, MODEL = "Ratios and added value", "Model and nomogram"
START = "Choose the terms, such as age, sex and the usual grade. Each gets a crude and an adjusted ratio."


def show_ratios(cohort: Cohort, terms: tuple[str, ...]) -> None:
    plan = ask_plan(cohort, terms)
    if not terms:
        st.info(START)
    elif regression := computed("regress", plan, partial(regress, cohort, plan), "Fitting"):
        study().record(Trial(REGRESSION.name, cohort.roles, {"terms": terms}, plan.seed, len(terms), None))
        with title_row():
            offer_document(partial(regression_report, regression), "ratios")
        show_view(regression_view(regression), "regress")


def show_model(cohort: Cohort, terms: tuple[str, ...]) -> None:
    if not terms:
        st.info(START)
        return
    settings, seed = settings_panel(REGRESSION, cohort, ["rule", "zone", "target"], elsewhere=["terms", *OWN_LIMITS])
    result = fitted(REGRESSION, cohort, settings | {"terms": terms}, seed, slot="by rule")
    show_result(with_own_limits(result, cohort))


show_title("Regression")
cohort = require_cohort()
show = show_ratios if open_tab("regress.purpose", [RATIOS, MODEL]) == RATIOS else show_model
show(cohort, ask_terms(cohort))
