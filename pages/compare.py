"""Which method should I use?"""

from functools import partial

import streamlit as st

from medsel_core.render.reports.comparison import comparison_report
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.controls import seed_control
from medsel_core.ui.widgets.display import (
    halves,
    offer_report,
    show_answer,
    show_cautions,
    show_figure,
    show_table,
    show_title,
    title_row,
)
from medsel_core.ui.widgets.remembered import open_tab, remembered
from medsel_core.ui.widgets.results import require_cohort
from medsel_core.ui.widgets.text import plain
from medsel_core.views.compare import figures, statements
from medsel_core.workflows.catalogue import MARGIN
from medsel_core.workflows.compare import Comparison, PermutationTest, compare, permutation_test
from medsel_core.workflows.history import trial_of


def show_permutations(comparison: Comparison, shuffles: int) -> PermutationTest | None:
    key = comparison.seed, tuple(comparison.results), shuffles
    test = computed("permutations", key, lambda: permutation_test(comparison, shuffles), "Shuffling the outcomes", 0)
    if test:
        st.markdown(plain(statements.permutation_sentence(test)))
    return test


def show_view(comparison: Comparison, subgroup: str | None, test: PermutationTest | None) -> None:
    view = open_tab("compare", ["Overview", "ROC and calibration", "Decision curves", "Measurements", "Subgroups"])
    if view == "Overview":
        for title, table in statements.comparison_tables(comparison).items():
            show_table(table, title)
        st.caption(plain(statements.TABLE_NOTE))
        show_figure(figures.size_figure(comparison), "AUC against measurements needed")
        if test:
            show_figure(figures.permutation_figure(test), "Permutation test")
    elif view == "ROC and calibration":
        left, right = halves()
        with left:
            show_figure(figures.roc_figure(comparison), "Validated ROC curves")
        with right:
            show_figure(figures.calibration_curves_figure(comparison), "Validated calibration curves")
        show_table(statements.calibration_table(comparison), "Validated calibration")
    elif view == "Decision curves":
        st.caption(
            "Find the risk at which you would test or treat. There, the highest curve does most good for least harm."
        )
        show_figure(figures.decision_figure(comparison), "Decision curves")
    elif view == "Measurements":
        st.caption("The share of folds in which each method chose each measurement. Logistic regression uses them all.")
        show_figure(figures.selection_figure(comparison), "Measurements chosen")
    elif subgroup:
        st.caption("Held-out answers of the models fitted to everyone. Small subgroups differ by chance alone.")
        show_table(statements.subgroup_table(comparison, subgroup), "Results by subgroup")
    else:
        st.caption("Choose a subgroup column in the sidebar.")


show_title("Compare")
cohort = require_cohort()
with st.sidebar:
    st.header("Settings")
    about = "How much AUC a simpler model may give up and still be recommended."
    margin = remembered(
        st.slider, "margin", MARGIN, "Margin", min_value=0.0, max_value=0.1, step=0.005, format="%g", help=about
    )
    columns = computed("subgroups", None, lambda: statements.subgroup_columns(cohort), "Looking") or []
    subgroup = remembered(
        st.selectbox, "subgroup", None, "Subgroup column", options=columns, index=None, placeholder="None"
    )
    about = "Repeats the whole comparison on shuffled outcomes, to see how often chance does as well. It takes minutes."
    options = {"options": [0, 19, 99, 499], "format_func": lambda n: f"{n} shuffles" if n else "Off", "help": about}
    shuffles = remembered(st.selectbox, "shuffles", 0, "Permutation test", **options)
    seed = seed_control()

if comparison := computed("comparison", seed, lambda: compare(cohort, seed=seed), "Validating every method", 0):
    for name, result in comparison.results.items():
        study().results[f"compared {name}"] = result
        study().record(trial_of(result))
    if recommended := comparison.recommended(margin):
        study().choices["model"] = f"compared {recommended}"
    show_answer(statements.recommendation(comparison, margin))
    test = show_permutations(comparison, shuffles) if shuffles else None
    if not shuffles:
        study().jobs.vacate("permutations")
    show_cautions(statements.cautions(comparison, margin))
    with title_row():
        report = partial(comparison_report, comparison, margin, subgroup, test, len(study().history))
        offer_report(report, "comparison")
    if recommended and (page := comparison.results[recommended].method.page):
        st.page_link(f"pages/{page}.py", label="Open the recommended method", icon=":material/arrow_forward:")
    show_view(comparison, subgroup, test)
