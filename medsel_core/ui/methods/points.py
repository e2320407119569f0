"""The clinician's last word on a points score: own limits, own points, or a published score."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.errors import InputError
from medsel_core.methods.points.table import Item
from medsel_core.methods.points.typed import as_typed, named_in
from medsel_core.ui.methods.published import ask_published
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.controls import choice_name
from medsel_core.ui.widgets.numbers import typed_number, without_commas
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import Table
from medsel_core.views.points.view import cost_of_edits, points_table, predictor_of
from medsel_core.wording import exact
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import Result

_FROM_THE_FRONTIER = ("budget", "costs", "max_measurements")
_EDITS = ("band_limits", "own_points")
DRAWN_HERE = (*_EDITS, "table", "budget", "costs")


def own_settings(cohort: Cohort) -> dict[str, Any]:
    """Those that no generic control holds. The ways back stand above the fit, so that they outlive its refusal."""
    settings = {name: _applying(name, cohort) for name in (*_EDITS, "costs")} | {"table": tuple(_kept("table"))}
    if any(len(settings[name]) < len(_kept(name)) for name in _EDITS):
        st.caption("Your edits to a measurement that is now left out will apply again once it is put back.")
    budget = study().choices.get(_place("budget"))
    with st.sidebar, st.expander("A published score"):
        typed = ask_published()
        if st.button("Check it on my patients"):
            study().choices[_place("table")] = list(typed)
            st.rerun()
    if settings["table"]:
        _offer_to_forget("Back to the search's own score", "table")
    else:
        if budget is not None:
            _offer_to_forget(f"Back to the search's own size, from a budget of {exact(budget)}", *_FROM_THE_FRONTIER)
        if any(map(_kept, _EDITS)):
            _offer_to_forget("Undo my limits and points", *_EDITS)
    return settings | {"budget": budget}


def show_editor(result: Result) -> None:
    if result.settings["table"]:
        st.caption("This score is as you typed it; change it under “A published score” in the sidebar.")
        return
    st.caption(
        "Move a limit to a customary value, or change the points; part numbers with semicolons. Force a measurement "
        "in or out in the sidebar."
    )
    predictor = predictor_of(result)
    show_blocks(list(cost_of_edits(result)))
    for item in predictor.table.items:
        _edit(item, result.cohort)
    if predictor.features:
        show_blocks([Table("Points", points_table(predictor))])


def _edit(item: Item, cohort: Cohort) -> None:
    name, left, right = item.feature.name, *st.columns(2)
    if item.feature.answers is None:
        limits = [limit.value for limit in item.limits]
        parted = partial(without_commas, values=cohort.X[name].dropna())
        typed = _ask_numbers(left, f"Limits of {name}", limits, parted)
        if typed != limits:
            _replace("band_limits", name, [f"{name}={exact(limit)}" for limit in typed])
            _replace("own_points", name, [])
            st.rerun()
    else:
        left.caption(plain(f"{name}: {'; '.join(item.feature.answers)}"))
    points = [*item.points, item.if_missing]
    typed = _ask_numbers(right, f"Points of {name}, band by band, and last if it is missing", points, _parted_points)
    if typed and len(typed) != len(points):
        right.error(f"Give {len(points)} numbers, or none to leave the points to the search.")
    elif typed != points:
        edited = as_typed(replace(item, points=tuple(typed[:-1]), if_missing=typed[-1])) if typed else []
        _replace("own_points", name, edited)
        st.rerun()


def _parted_points(text: str) -> str:
    """There are always several, so where nothing else parts them, the commas do."""
    return text if re.search(r"[;\s]", text.strip()) else text.replace(",", ";")


def _ask_numbers(cell: Any, label: str, present: list[float], parted: Callable[[str], str]) -> list[float]:
    """The box starts afresh after each edit, so that it shows the score in force."""
    shown = "; ".join(map(exact, present))
    key = f"{study().identity}/{label}/{shown}/{study().choices.get('points edits', 0)}"
    text = cell.text_input(plain(label), shown, key=key)
    try:
        return [typed_number(part) for part in re.split(r";|,?\s", parted(text)) if part]
    except InputError as error:
        cell.error(plain(f"{error} Part numbers with semicolons, as in 60; 75."))
        return present


def _place(setting: str) -> str:
    return choice_name(METHODS["points"], setting)


def _kept(setting: str) -> list[str]:
    return list(study().choices.get(_place(setting), ()))


def _applying(setting: str, cohort: Cohort) -> tuple[str, ...]:
    return tuple(line for line in _kept(setting) if named_in(line, cohort.sample.features))


def _replace(setting: str, measurement: str, lines: list[str]) -> None:
    choices, cohort = study().choices, study().cohort
    assert cohort
    others = [line for line in _kept(setting) if named_in(line, cohort.sample.features) != measurement]
    choices[_place(setting)] = [*others, *lines]
    choices["points edits"] = choices.get("points edits", 0) + 1


def _offer_to_forget(label: str, *settings: str) -> None:
    st.button(label, icon=":material/undo:", on_click=_forget, args=settings)


def _forget(*settings: str) -> None:
    for name in settings:
        study().choices.pop(_place(name), None)
