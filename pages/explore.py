"""What does a setting do, and what have I tried?"""

from functools import partial
from typing import Any

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.settings import declared, split_list, typed
from medsel_core.ui.methods.adopting import offer_to_open
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import offer_document, show_blocks
from medsel_core.ui.widgets.controls import seed_control
from medsel_core.ui.widgets.display import (
    emphasis,
    halves,
    show_answer,
    show_figure,
    show_lines,
    show_table,
    show_title,
    title_row,
)
from medsel_core.ui.widgets.remembered import open_tab, remembered
from medsel_core.ui.widgets.results import require_cohort
from medsel_core.ui.widgets.text import plain
from medsel_core.views.by_outcome import views_for
from medsel_core.views.classes.view import roc_figure as roc_by_class
from medsel_core.views.history import history_table, tried_sentence
from medsel_core.views.model import statements
from medsel_core.views.model.figures import roc_figure
from medsel_core.views.sweep.statements import can_vary, point_in_words, suggested_values
from medsel_core.views.sweep.view import sweep_report, sweep_view
from medsel_core.workflows.catalogue import EVERY_METHOD, METHODS
from medsel_core.workflows.history import Trial, trials_of
from medsel_core.workflows.result import run
from medsel_core.workflows.sweep import Sweep, sweep


def ask_plan(cohort: Cohort) -> dict[str, Any]:
    st.header("Sweep")
    name = remembered(
        st.selectbox, "explore.method", "rules", "Method", options=list(METHODS), format_func=lambda m: METHODS[m].title
    )
    method, vary = METHODS[name], {}
    idle = method.estimator.idle_settings(cohort.outcomes.form)
    settings = {name: each for name, each in declared(method.estimator).items() if name not in idle and can_vary(each)}
    first = method.main_setting if method.main_setting in settings else next(iter(settings), None)
    for place, label in enumerate(("Setting", "Second setting")):
        options = {
            "options": [name for name in settings if name not in vary],
            "format_func": lambda s: settings[s].label,
        }
        default, blank = (None, {"index": None, "placeholder": "None"}) if place else (first, {})
        chosen = remembered(st.selectbox, f"explore.{name}.{place}", default, label, **options, **blank)
        if chosen:
            setting = settings[chosen]
            suggested = typed(list(cohort.X)[:5] if setting.columns else suggested_values(setting))
            about = plain(f"{setting.help} Separate values with commas; each is {setting.allowed}.")
            vary[chosen] = remembered(
                st.text_input, f"explore.{name}.{chosen}", suggested, plain(f"{setting.noun} values"), help=about
            )
    seeds = remembered(st.slider, "explore.seeds", 3, "Seeds", min_value=1, max_value=20)
    return {"method": name, "vary": vary, "seeds": seeds, "seed": seed_control()}


def show_sweep(cohort: Cohort, plan: dict[str, Any]) -> None:
    if st.button("Run the sweep", type=emphasis(), icon=":material/play_arrow:"):
        study().choices["explore.plan"] = plan
    if study().choices.get("explore.plan") != plan:
        study().jobs.vacate("sweep")
        st.caption("Choose a method and one or two settings in the sidebar. The others keep their recommended values.")
        return
    vary = {name: split_list(text) for name, text in plan["vary"].items()}
    work = partial(sweep, METHODS[plan["method"]], cohort, vary, None, plan["seeds"], plan["seed"], with_shuffled=True)
    swept = computed("sweep", repr(plan), work, "Sweeping")
    if swept:
        study().record_all(trials_of(swept))
        with title_row():
            offer_document(partial(sweep_report, swept, len(study().history)), "sweep")
        show_blocks(sweep_view(swept))
        offer_values(swept)


def offer_values(swept: Sweep) -> None:
    points = [point for point, _ in sorted(swept.points(), key=lambda each: -each[1]["validated_auc"])]
    if swept.method.page:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            by_name = {point_in_words(swept, point): point for point in points}
            chosen = st.selectbox("Values, highest validated AUC first", list(by_name), width=360)
            offer_to_open("Use this value", swept.method, {**swept.settings, **by_name[chosen]}, swept.seed)


def show_pinned(cohort: Cohort, side: str, trials: dict[int, Trial], default: int) -> None:
    def describe(number: int) -> str:
        return f"{number}. {EVERY_METHOD[trials[number].method].title}: {trials[number].changes}"

    trial = trials[
        remembered(
            st.selectbox, f"pinned.{side}", default, f"Pinned {side}", options=list(trials), format_func=describe
        )
    ]
    offer_to_open("Use these settings", EVERY_METHOD[trial.method], trial.settings, trial.seed, key=f"use/{side}")
    if result := computed(
        f"pinned/{side}",
        trial.key,
        lambda: run(EVERY_METHOD[trial.method], cohort, trial.settings, trial.seed),
        "Validating",
    ):
        assert result.validated
        st.markdown(f"**{plain(statements.headline(result))}**")
        st.markdown(plain(views_for(cohort.outcomes).trust(result.validated, cohort.labels)))
        draw = roc_figure if cohort.outcomes.form == "yes_no" else roc_by_class
        show_figure(draw(result), f"ROC curve, {side}")
        show_lines(result.predictor.lines(cohort.labels))


def show_history(cohort: Cohort) -> None:
    trials = dict(enumerate(study().history.values(), 1))
    if not trials:
        st.caption("Nothing has been run on this table yet.")
        return
    show_answer(tried_sentence(len(trials)))
    show_table(history_table(trials), "Run history")
    comparable = {number: trial for number, trial in trials.items() if trial.roles == cohort.roles}
    if comparable:
        for column, side, default in zip(halves(), ("left", "right"), (min(comparable), max(comparable)), strict=True):
            with column:
                show_pinned(cohort, side, comparable, default)


show_title("Explore")
cohort = require_cohort()
if open_tab("explore", ["Sweep a setting", "History and pinned runs"]) == "Sweep a setting":
    with st.sidebar:
        plan = ask_plan(cohort)
    show_sweep(cohort, plan)
else:
    show_history(cohort)
