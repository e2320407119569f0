"""The neuro-fuzzy paper's three experiments, on the user's own data."""

import streamlit as st

from medsel_core.methods.neurofuzzy.training import Curves
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.display import show_figure
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.results import key_of
from medsel_core.ui.widgets.text import plain
from medsel_core.views.neurofuzzy.experiments import EXPERIMENTS, SEARCH_ALONE, SEEDS, experiment
from medsel_core.views.neurofuzzy.figures import curves_figure
from medsel_core.views.neurofuzzy.view import experiment_view
from medsel_core.workflows.history import trials_of
from medsel_core.workflows.result import Result

_BUTTONS = {
    "n_rules": "Vary the number of rules",
    "variant": "Vary the variant",
    "mutation_rate": "Vary the mutation rate",
}
_ASKED = "neurofuzzy.experiment"


def show_experiments(result: Result) -> None:
    """An experiment runs only when asked, and is shown only while the settings that it held are unchanged."""
    cohort, seed = result.cohort, result.seed
    buttons = st.container(horizontal=True)
    about = "Leaves out gradient refinement and smoothing, which hide or distort the differences between searches."
    alone = remembered(st.toggle, "neurofuzzy.alone", True, "Judge the search alone", help=about)
    settings = {**result.settings, **(SEARCH_ALONE if alone else {})}

    def key(name: str) -> str:
        return repr(key_of(settings | {name: "varied"}, seed))

    for name in EXPERIMENTS:
        if buttons.button(_BUTTONS[name], disabled=bool(cohort.too_few), help=plain(cohort.too_few or "")):
            study().choices[_ASKED] = key(name)
    asked = next((name for name in EXPERIMENTS if key(name) == study().choices.get(_ASKED)), None)
    if asked is None:
        st.caption(f"Each experiment tries the paper's values with {SEEDS} seeds, and holds your other settings.")
    elif done := computed(
        _ASKED, key(asked), lambda: experiment(asked, cohort, settings, seed=seed), "Experimenting", 0
    ):
        study().record_all(trials_of(done))
        show_blocks(experiment_view(done))


def show_live(curves: Curves) -> None:
    show_figure(curves_figure(curves), "Training so far")
