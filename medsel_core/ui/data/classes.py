"""The part of the roles form for an outcome of three to ten levels."""

import pandas as pd
import streamlit as st

from medsel_core.data.cohort.building import FEWEST_TO_VALIDATE
from medsel_core.data.cohort.classes import stated_order
from medsel_core.data.cohort.roles import Roles, levels_of
from medsel_core.data.cohort.timing import proposed_follow_up
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import plural

CLASS_CHOICES = ("whole", "order", "merge", "omit")
_WAYS = {"classes": "As separate classes", "grades": "As grades, in an order", "pooled": "Pooled into ill and well"}


def chosen_way(table: Table, name: str) -> str | None:
    """None until the user says, where the table looks timed: one of the levels may then mean lost to follow-up."""
    saved = study().suggested_roles
    default: str | None
    if saved and saved.outcome == name:
        default = "pooled" if saved.positive else "grades" if saved.order else "classes"
    else:
        default = None if any(proposed_follow_up(table, name)) else "classes"
    if default == "classes" and stated_order(table, name):
        default = "grades"
    return study().choices.get(f"whole.{name}", default)


def _own_order(column: pd.Series) -> list[str]:
    """Of numbers, or of a scale. That of the alphabet is never proposed."""
    is_scale = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
    return list(levels_of(column)) if is_scale or pd.api.types.is_numeric_dtype(column) else []


def ask_classes(table: Table, given: Roles) -> Roles | None:
    """None where the user pools the levels into two."""
    name, levels = given.outcome, levels_of(table.column(given.outcome))
    stated = stated_order(table, name)
    ways = [way for way in _WAYS if not (stated and way == "classes")]
    label = f"Analyse its {len(levels)} levels"
    options = {"options": ways, "format_func": _WAYS.get, "index": None}
    way = remembered(st.radio, f"whole.{name}", chosen_way(table, name), label, **options)
    if way is None:
        return Roles(name, "")
    if way == "pooled":
        return None
    order = []
    if way == "grades":
        about = "Check the order. To change it, remove levels and add them again, the mildest first."
        proposed = [level for level in given.order if level in levels] or _own_order(table.column(name))
        order = remembered(
            st.multiselect, f"order.{name}", proposed, "From mildest to worst", options=list(levels), help=about
        )
        if not order:
            raise InputError(f"Choose the grades of {name} one by one, the mildest first.")
    kept = order or list(levels)
    pairs = {f"{a}={b}": f"{a} with {b}" for i, a in enumerate(kept) for b in kept[i + 1 : i + 2 if order else None]}
    few = [f"{level} ({plural(rows, 'row')})" for level, rows in levels.items() if rows < FEWEST_TO_VALIDATE]
    with st.expander("Join classes, or leave one out", expanded=bool(few or given.merge or given.omit)):
        if few:
            st.caption(plain(f"Too few to validate alone: {'; '.join(few)}."))
        joined = [pair for pair in given.merge if pair in pairs]
        join = remembered(st.multiselect, f"join.{name}", joined, "Join", options=list(pairs), format_func=pairs.get)
        omit = remembered(st.multiselect, f"omit.{name}", list(given.omit), "Leave out the class", options=list(levels))
    return Roles(name, "", order=tuple(order), merge=tuple(join), omit=tuple(omit))
