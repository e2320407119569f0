"""The forms for a criterion and a derived column."""

from typing import Any

import pandas as pd
import streamlit as st

from medsel_core.data.cohort.roles import levels_of
from medsel_core.data.prepare.formulas.functions import FUNCTIONS
from medsel_core.data.prepare.formulas.syntax import literal, quoted
from medsel_core.data.prepare.steps import Criterion, Derived, Step
from medsel_core.data.table import Table
from medsel_core.ui.prepare.asking import ask, ask_formula, ask_one
from medsel_core.ui.widgets.display import show_lines
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import exact

_SIGNS = {"is at least": ">=", "is above": ">", "is at most": "<=", "is below": "<", "equals": "==", "is not": "!="}
_ONE_OF, _RECORDED, _MISSING = "is one of", "is recorded", "is missing"
_EXAMPLES = (
    "weight / (height / 100) ** 2",
    "neutrophils / lymphocytes",
    "death or readmission",
    '"high" if crp > 100 else "low"',
    'age >= 18 and sex in ["female", "other"]',
)


def ask_criterion(table: Table, given: Step | None) -> Step | None:
    known = given if isinstance(given, Criterion) else Criterion("")
    with st.container(horizontal=True, vertical_alignment="center"):
        names = {False: "Include", True: "Exclude"}
        looks: dict[str, Any] = {"horizontal": True, "label_visibility": "collapsed"}
        excludes = ask(
            st.radio, "Include or exclude", known.excludes, options=list(names), format_func=names.get, **looks
        )
        is_typed = ask(st.toggle, "Type it", bool(known.formula))
    if is_typed:
        formula = ask_formula("Condition", known.formula, 'age >= 18 and sex == "female"')
        _show_help(table)
    else:
        formula = _clicked(table)
    return Criterion(formula, excludes) if formula else None


def _clicked(table: Table) -> str:
    """The formula that the clicks amount to; empty until they are complete."""
    first, second, third = st.columns(3)
    with first:
        name = ask_one("Column", None, list(table.kinds), "Choose a column")
    if name is None:
        return ""
    kind, column = table.kinds[name], quoted(name)
    tests = list(_SIGNS) if kind in ("number", "date") else [_ONE_OF]
    with second:
        test = ask(st.selectbox, "Test", tests[0], name, options=[*tests, _RECORDED, _MISSING])
    if test in (_RECORDED, _MISSING):
        return f"{'not ' if test == _RECORDED else ''}missing({column})"
    with third:
        if test == _ONE_OF:
            chosen = ask(st.multiselect, "Levels", [], name, options=list(levels_of(table.frame[name])))
            if len(chosen) == 1:
                return f"{column} == {literal(chosen[0])}"
            return f"{column} in [{', '.join(map(literal, chosen))}]" if chosen else ""
        if kind == "date":
            day = ask(st.text_input, "Date", "", name, placeholder="2024-01-31").strip()
            return f"{column} {_SIGNS[test]} {literal(day)}" if day else ""
        value = ask(st.number_input, "Value", None, name, value=None)
        return "" if value is None else f"{column} {_SIGNS[test]} {exact(value)}"


def ask_derived(table: Table, given: Step | None) -> Step | None:
    known = given if isinstance(given, Derived) else Derived("", "")
    first, second = st.columns([1, 3])
    with first:
        name = ask_formula("Name", known.name, "bmi")
    with second:
        formula = ask_formula("Formula", known.formula, _EXAMPLES[0])
    _show_help(table)
    return Derived(name or "new column", formula) if formula else None


def show_first_values(table: Table, name: str, sources: tuple[str, ...]) -> None:
    """The first rows that have one, and then the first gap."""
    rows, is_gap = table.frame[[*sources, name]], table.frame[name].isna()
    shown = pd.concat([rows[~is_gap].head(), rows[is_gap].head(1)])
    st.dataframe(shown, hide_index=True, alt="First values", placeholder="gap")


def _show_help(table: Table) -> None:
    with st.expander("How to write a formula"):
        st.markdown("Put a level in quotes, and a name that has spaces between backticks. For example:")
        show_lines([*_EXAMPLES, *(function.example for function in FUNCTIONS.values())])
        st.caption(plain(f"Columns: {', '.join(map(quoted, list(table.kinds)[:200]))}"))
