"""The parts that every classifier's page shares."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import NotYet, computed
from medsel_core.ui.widgets.blocks import Tabs, show_blocks, show_view
from medsel_core.ui.widgets.display import title_row
from medsel_core.ui.widgets.saving import offer_result
from medsel_core.views.blocks import Section
from medsel_core.views.model.view import model_view
from medsel_core.workflows.catalogue import Method
from medsel_core.workflows.history import trial_of
from medsel_core.workflows.result import Result, fit, move_limits, validate


def require_cohort() -> Cohort:
    """The study's cohort. Without one, the page ends here with the way to get one."""
    cohort = study().cohort
    if cohort is None:
        st.info("Open a table and confirm its outcome first.")
        st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")
        raise NotYet
    return cohort


def key_of(settings: Mapping[str, Any], seed: int) -> Hashable:
    return tuple(settings.items()), seed


def fitted(
    method: Method,
    cohort: Cohort,
    settings: Mapping[str, Any],
    seed: int,
    live: Callable[[Any], None] | None = None,
    slot: str = "fit",
) -> Result:
    """Until the fit is there, the page ends here with its progress."""
    settings = dict(settings)
    key, jobs, slot = key_of(settings, seed), study().jobs, f"{method.name}/{slot}"
    if cohort.outcomes.classes > 2:  # a live view follows one yes/no search
        live = None
    before = jobs.current(slot)
    if before and before.key != key:
        jobs.vacate(f"{method.name}/validation")  # frees the cores for the new fit
    result = computed(slot, key, lambda: fit(method, cohort, settings, seed), "Fitting", live=live)
    if result is None:
        raise NotYet
    return result


def validated_behind(result: Result) -> Result:
    """The result with its validation once that is there; until then as it is, with progress in view."""
    if result.validation or result.cohort.too_few or result.was_stopped:
        return result
    if result.moved_from:  # one validation serves every position of the limits
        return move_limits(validated_behind(result.moved_from), result.limits)
    key = key_of(result.settings, result.seed)
    return computed(f"{result.method.name}/validation", key, lambda: validate(result), "Validating", 0) or result


def show_result(
    result: Result,
    own: Callable[[Result], list[Section]] | None = None,
    own_tabs: Callable[[Result], Tabs] | None = None,
) -> None:
    """The result, with its validation once that is there. `own` replaces the method's own sections.

    `own_tabs` gives the tabs that the page draws itself; one that the view lacks is added.
    """
    if result.cohort.outcomes.classes > 2:  # a page's own parts are for a yes or no
        own = own_tabs = None
    answer = st.container()
    with st.container():
        result = validated_behind(result)
    current, sections = study(), own(result) if own else None
    current.results[result.method.name] = result
    current.suggest_model(result.method.name)
    current.record(trial_of(result))
    lead, *view = model_view(result, sections)
    with answer:
        show_blocks([lead])
    with title_row():
        offer_result(result, own=sections)
    show_view(view, result.method.page or "", own_tabs(result) if own_tabs else None)
