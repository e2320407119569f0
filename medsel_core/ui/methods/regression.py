"""The widgets that make a regression's plan."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.regression.terms import MOST_LEVELS, Term
from medsel_core.outcomes.classes import as_classes
from medsel_core.ui.widgets.controls import choice_name, seed_control
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.workflows.catalogue import REGRESSION
from medsel_core.workflows.regress.plan import IMPUTATIONS, Plan, terms_in
from medsel_core.workflows.regress.subgroups import MOST_SUBGROUPS

_MOST_WITH_SHAPES = 300  # columns; in a wider table, shapes are typed
_SHAPES = (
    "Type a column's name to see its shapes: log for a skewed marker, spline for a curve, factor for a ratio at each "
    "value, trend for one ratio per step of a scale."
)


def ask_terms(cohort: Cohort) -> tuple[str, ...]:
    return _ask_several(cohort, choice_name(REGRESSION, "terms"), "Terms: what is already known")


def ask_plan(cohort: Cohort, terms: tuple[str, ...]) -> Plan:
    added = _ask_several(cohort, "regress.added", "New markers: does each add to the terms?")
    learned = [terms_in(cohort, [text])[0] for text in dict.fromkeys([*terms, *added])]
    with st.sidebar:
        st.header("Settings")
        per, reference = _ask_units(learned), (*_ask_reference_class(cohort), *_ask_references(learned))
        rank = remembered(st.toggle, "regress.rank", False, "Rank every other marker by added value")
        few = [name for name, values in cohort.X.nunique().items() if 1 < values <= MOST_SUBGROUPS]
        options: dict[str, Any] = {
            "options": few,
            "placeholder": "None",
            "help": "The first term's ratio in each, with one test.",
        }
        subgroups = remembered(st.multiselect, "regress.subgroups", [], "Subgroups", **options)
        with st.expander("More settings"):
            options = {"min_value": 0, "max_value": 200, "help": "With 0, rows that have a gap are left out."}
            imputations = remembered(st.number_input, "regress.imputations", IMPUTATIONS, "Imputations", **options)
            options = {"min_value": 0.1, "max_value": 99.9, "placeholder": "The overall risk"}
            at = remembered(st.number_input, "regress.treat_from", None, "Net benefit at a risk of, %", **options)
            seed = seed_control()
    treat_from = None if at is None else round(at / 100, 10)
    return Plan(terms, added, per, reference, imputations, treat_from, tuple(subgroups), rank, seed)


def _ask_several(cohort: Cohort, name: str, label: str) -> tuple[str, ...]:
    options = {"options": _ways_in(cohort), "accept_new_options": True, "placeholder": "Choose columns"}
    return tuple(remembered(st.multiselect, name, [], label, help=_SHAPES, select_all=False, **options))


def _ways_in(cohort: Cohort) -> list[str]:
    ways = list(cohort.X)
    if len(ways) > _MOST_WITH_SHAPES:
        return ways
    for feature in cohort.sample.features:
        column = cohort.X[feature.name]
        if feature.ordered:
            ways.append(f"trend({feature.name})")
        if feature.levels is not None or column.nunique() < 3:
            continue
        if column.min() > 0:
            ways += [f"log({feature.name})", f"log2({feature.name})"]
        ways.append(f"{'factor' if column.nunique() < MOST_LEVELS // 3 else 'spline'}({feature.name})")
    return ways


def _ask_units(terms: Sequence[Term]) -> tuple[tuple[str, str], ...]:
    units = []
    for term in terms:
        if term.shape not in ("factor", "spline"):
            options = {
                "placeholder": "Such as 10, or SD",
                "help": "A number of its units, or SD for one standard deviation.",
            }
            typed = remembered(st.text_input, f"regress.per.{term.text}", "", plain(f"{term.text}: per"), **options)
            if typed.strip():
                units.append((term.text, typed.strip()))
    return tuple(units)


def _ask_reference_class(cohort: Cohort) -> tuple[tuple[str, str], ...]:
    if cohort.outcomes.form != "classes":
        return ()
    column, outcomes = cohort.roles.outcome, as_classes(cohort.outcomes)
    name, label = f"regress.reference.{column}", "Compare each class with"
    return ((column, remembered(st.selectbox, name, outcomes.commonest, label, options=outcomes.names)),)


def _ask_references(terms: Sequence[Term]) -> tuple[tuple[str, str], ...]:
    references = []
    for term in terms:
        if term.shape == "factor":
            name, label = f"regress.reference.{term.text}", plain(f"{term.text}: reference level")
            references.append((term.text, remembered(st.selectbox, name, term.levels[0], label, options=term.levels)))
    return tuple(references)
