"""The form for a table with several rows to a patient."""

import pandas as pd
import streamlit as st

from medsel_core.data.prepare.other_files import patient_columns, proposed_visit
from medsel_core.data.prepare.steps import Carry, OneRow, Step, Take
from medsel_core.data.prepare.visit_order import Timeline
from medsel_core.data.table import Table
from medsel_core.ui.prepare.asking import ask, ask_one
from medsel_core.ui.state.workspace import study

_CARRY = "carry"
_TAKES = {
    "first": "The first row",
    "last": "The last value",
    "worst": "The worst value",
    "mean": "The mean",
    "visit": "One named visit",
    _CARRY: "Keep all rows, and carry baseline fields to them",
}
_OWN_RULES: dict[Take, str] = {
    "lowest": "Take the lowest of",
    "highest": "Take the highest of",
    "first": "Take the first of",
    "last": "Take the last of",
    "mean": "Take the mean of",
}
_NO_DECISION = "None: use all visits"


def ask_per_patient(table: Table, given: Step | None) -> Step | None:
    names, roles = list(table.kinds), study().roles
    if isinstance(given, OneRow | Carry):
        known = given if isinstance(given, OneRow) else OneRow(given.patient, visit=given.visit)
    else:
        outcomes = roles.outcome_columns if roles else ()
        known = OneRow(next(iter(patient_columns(table)), ""), visit=proposed_visit(table), outcomes=outcomes)
    first, second = st.columns(2)
    with first:
        patient = ask_one("Patient column", known.patient, names, "Says whose row it is")
    with second:
        visit = ask_one("Visit or date column", known.visit, names, "None: rows are in order of time")
    start = _CARRY if isinstance(given, Carry) else known.take
    takes = [take for take in dict.fromkeys([*_TAKES, start]) if visit or take != "visit"]
    take = ask(st.selectbox, "Take", start, options=takes, format_func=lambda take: _TAKES.get(take, f"The {take}"))
    if patient is None:
        return None
    if take == _CARRY:
        return Carry(patient, visit)

    decision = _ask_decision(table, patient, visit, take, known, given is not None) if visit else _NO_DECISION
    others = [name for name in names if name not in (patient, visit)]
    about = "These may come from after the decision visit, and are never used as predictors."
    chosen = [name for name in known.outcomes if name in others]
    outcomes = ask(st.multiselect, "Outcomes, taken from all visits", chosen, options=others, help=about)
    rules = _ask_rules(known, others, is_open=take == "worst")
    if decision is None:
        st.info("Choose the decision visit: the one at which the model would be used.")
        return None
    return OneRow(patient, take, visit, None if decision == _NO_DECISION else decision, rules, tuple(outcomes))


def _ask_decision(table: Table, patient: str, visit: str, take: str, known: OneRow, is_edit: bool) -> str | None:
    """None until it is answered. Only the first row is safe without one."""
    label, about = "Decision visit", "Predictors are taken only from rows up to it."
    visits = Timeline(table.frame[visit], pd.factorize(table.frame[patient])[0]).choices
    choices = [*dict.fromkeys(filter(None, [*visits, known.decision])), *([] if take == "visit" else [_NO_DECISION])]
    start = known.decision or (_NO_DECISION if take == "first" or is_edit else None)
    return ask_one(label, start, choices, "Choose a visit", help=about, name=visit)


def _ask_rules(known: OneRow, names: list[str], is_open: bool) -> tuple[tuple[str, Take], ...]:
    rules = {name: rule for name, rule in known.rules if rule not in _OWN_RULES}
    with st.expander("Columns with a rule of their own", expanded=is_open):
        st.caption("The worst value is the highest, or yes. Name the columns in which the lowest is worst.")
        cells = st.grid(2, min_column_width=220)
        for rule, label in _OWN_RULES.items():
            start = [name for name, own in known.rules if own == rule and name in names]
            free = [name for name in names if name not in rules]
            with cells.container():
                rules |= dict.fromkeys(ask(st.multiselect, label, start, options=free), rule)
    return tuple(rules.items())
