"""The views of the rough sets behind the rules."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any

import streamlit as st

from medsel_core.methods.roughset import RoughSetClassifier
from medsel_core.settings import find
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.display import halves, say_if_cut_short, show_figure, show_table
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.results import key_of
from medsel_core.ui.widgets.text import plain
from medsel_core.validation.crossvalidation import FOLDS
from medsel_core.views.rules.evidence import model_of
from medsel_core.views.rules.figures import beta_figures, reducts_figure, regions_figure
from medsel_core.views.rules.sets import NamedReducts, Regions, attribute_names, beta_sweep, modes_table
from medsel_core.wording import plural
from medsel_core.workflows.history import trials_of
from medsel_core.workflows.result import Result

_MOST_ROWS, _MOST_REDUCTS = 1000, 200

View = Callable[[Result], None]


def _needs_attributes(view: View) -> View:
    @wraps(view)
    def guarded(result: Result) -> None:
        if model_of(result).attributes_:
            view(result)
        else:
            st.caption("No measurement could be cut into bins, so there are no blocks and no reducts.")

    return guarded


def _key_without(result: Result, *ignored: str) -> Hashable:
    """So that moving a setting does not repeat work that never reads it."""
    return key_of({name: value for name, value in result.settings.items() if name not in ignored}, result.seed)


@_needs_attributes
def show_regions(result: Result) -> None:
    sets = {"All attributes": attribute_names(result), "The reduct": model_of(result).reduct_, "My choice": []}
    chosen = remembered(st.radio, "rules.blocks", "All attributes", "Blocks of", options=list(sets), horizontal=True)
    names = sets[chosen] or remembered(
        st.multiselect, "rules.blocks.own", sets["The reduct"][:2], "Attributes", options=sets["All attributes"]
    )
    regions = Regions.of(result, names)
    st.markdown(plain(regions.sentence()))
    show_figure(regions_figure(result, names), "Positive and boundary regions")
    st.caption(
        "A block is a group of rows that are alike in every attribute. It joins the positive region when the share "
        "that disagrees with its majority, its error, is at most beta. Gamma is that region's share of the table."
    )
    show_table(regions.rows(_MOST_ROWS), "Blocks and relabelled outcome")
    say_if_cut_short(_MOST_ROWS, len(result.cohort.X), "row")


@_needs_attributes
def show_reducts(result: Result) -> None:
    def so_far(snapshot: Any) -> None:
        st.caption(f"Heuristic search: {plural(snapshot[0], 'reduct')} so far; the smallest has {snapshot[1]}.")

    st.caption(
        plain(
            "A reduct is a set of attributes that classifies as well as all of them, with none to spare. "
            f"The rules were made from this one: {', '.join(model_of(result).reduct_)}."
        )
    )
    key = model_of(result).beta_, _key_without(result, "min_support", "prune", "max_rules", "condition_cost", "search")
    found = computed("rules/reducts", key, lambda: NamedReducts.of(result), "Searching for reducts", 0.3, so_far)
    if found:
        st.markdown(plain(found.sentence()))
        show_figure(reducts_figure(found), "Attributes in reducts")
        show_table(found.table(_MOST_REDUCTS), "Reducts")
        say_if_cut_short(_MOST_REDUCTS, len(found.reducts.found), "reduct")


def show_beta(result: Result) -> None:
    cohort, settings, seed = result.cohort, result.settings, result.seed
    swept = computed(
        "rules/beta", _key_without(result, "beta"), lambda: beta_sweep(cohort, settings, seed), "Varying beta"
    )
    if swept:
        study().record_all(() if cohort.too_few else trials_of(swept))
        st.caption(
            "From one fit at each beta, on all the rows."
            if cohort.too_few
            else f"Means over one round of {FOLDS} folds. A beta picked from these curves is flattered by having won: "
            "“Choose beta for me” repeats the choice in every fold."
        )
        figures = beta_figures(swept)
        for cell, (title, figure) in zip(halves(len(figures)), figures.items(), strict=True):
            with cell:
                show_figure(figure, f"{title}, against beta")


def show_modes(result: Result) -> None:
    cohort, settings, seed = result.cohort, result.settings, result.seed
    st.caption(plain(find(RoughSetClassifier, "mode").help))
    table = computed(
        "rules/modes", _key_without(result, "mode"), lambda: modes_table(cohort, settings, seed), "Comparing"
    )
    if table is not None:
        show_table(table, "The three modes")
