"""Which method should I use?"""

from functools import partial

import streamlit as st

from medsel_core.ui.methods.adopting import offer_to_open
from medsel_core.ui.methods.published import ask_published
from medsel_core.ui.methods.regression import ask_terms
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import offer_document, show_blocks, show_view
from medsel_core.ui.widgets.controls import seed_control
from medsel_core.ui.widgets.display import show_title, title_row
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.results import require_cohort
from medsel_core.views.compare import statements
from medsel_core.views.compare.view import comparison_report, comparison_view
from medsel_core.workflows.catalogue import MARGIN
from medsel_core.workflows.compare import compare, permutation_test
from medsel_core.workflows.history import trial_of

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
    with st.expander("A published score to beat"):
        published = ask_published()
    with st.expander("A regression of your own terms"):
        terms = ask_terms(cohort)
    seed = seed_control()

comparing = partial(compare, cohort, seed=seed, published=published, terms=terms)
comparison = computed("comparison", (seed, published, terms), comparing, "Validating every method", 0)
if comparison:
    for name, result in comparison.results.items():
        study().results[f"compared {name}"] = result
        study().record(trial_of(result))
    recommended = comparison.recommended(margin)
    if recommended:
        study().suggest_model(f"compared {recommended}")
    test = None
    if shuffles:
        key, work = (
            (seed, published, terms, tuple(comparison.results), shuffles),
            partial(permutation_test, comparison, shuffles),
        )
        test = computed("permutations", key, work, "Shuffling the outcomes", 0)
    else:
        study().jobs.vacate("permutations")
    with title_row():
        report = partial(comparison_report, comparison, margin, subgroup, test, len(study().history))
        offer_document(report, "comparison")
    lead, *view = comparison_view(comparison, margin, subgroup, test)
    show_blocks([lead])
    if recommended:
        chosen = comparison.results[recommended]
        offer_to_open("Open the recommended method", chosen.method, chosen.settings, seed)
    show_view(view, "compare")
