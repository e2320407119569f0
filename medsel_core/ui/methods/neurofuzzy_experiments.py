"""The neuro-fuzzy paper's three experiments, on the user's own data."""

import streamlit as st

from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.display import halves, show_cautions, show_figure, show_table
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.results import key_of
from medsel_core.ui.widgets.text import plain
from medsel_core.validation.crossvalidation import FOLDS
from medsel_core.views.neurofuzzy.experiments import (
    EXPERIMENTS,
    SEARCH_ALONE,
    SEEDS,
    experiment,
    experiment_sentence,
    experiment_table,
)
from medsel_core.views.neurofuzzy.figures import experiment_ccr_figure, experiment_error_figure
from medsel_core.wording import plural
from medsel_core.workflows.history import trials_of
from medsel_core.workflows.result import Result
from medsel_core.workflows.sweep import Sweep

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
        if buttons.button(_BUTTONS[name], disabled=bool(cohort.too_few)):
            study().choices[_ASKED] = key(name)
    asked = next((name for name in EXPERIMENTS if key(name) == study().choices.get(_ASKED)), None)
    if asked is None:
        st.caption(f"Each experiment tries the paper's values with {SEEDS} seeds, and holds your other settings.")
    elif done := computed(
        _ASKED, key(asked), lambda: experiment(asked, cohort, settings, seed=seed), "Experimenting", 0
    ):
        study().record_all(trials_of(done))
        _show_outcome(done)


def _show_outcome(done: Sweep) -> None:
    st.markdown(f"**{plain(experiment_sentence(done))}**")
    if not done.is_complete:
        show_cautions([f"Stopped early: this shows only {plural(len(done.runs), 'finished run')}."])
    left, right = halves()
    with left:
        show_figure(experiment_error_figure(done), "Training error over seeds")
    with right:
        show_figure(experiment_ccr_figure(done), "Training and test CCR over seeds")
    show_table(experiment_table(done), "The experiment")
    st.caption(
        "Lines are means over the seeds; bands run from the lowest seed to the highest. Each seed is averaged over "
        f"the same {FOLDS} folds of patients. CCR is the share of rows called rightly, each patient weighing the same. "
        "The best seed, like the best value, is flattered by having been picked."
    )
