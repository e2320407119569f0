"""The form that says where and when each patient was seen."""

from dataclasses import replace

import streamlit as st

from medsel_core.data.cohort.roles import Roles
from medsel_core.data.table import Table
from medsel_core.ui.widgets.remembered import remembered

DIVIDER_CHOICES = ("centre", "split by", "split at")


def ask_dividers(table: Table, given: Roles, roles: Roles) -> Roles:
    """`roles` with the centre and the split by date; `given` holds the defaults."""
    free = {name: kind for name, kind in table.kinds.items() if name not in (roles.outcome, roles.time, roles.patient)}
    optional = {"index": None, "placeholder": "None"}
    with st.expander("Several centres, or a split by date", expanded=bool(given.dividers)):
        first, second, third = st.columns(3, gap="medium")
        about = "Each method page then leaves out one centre at a time, under Centres. The centre never predicts."
        names = [name for name, kind in free.items() if kind != "date"]
        with first:
            centre = remembered(
                st.selectbox, "centre", given.centre, "Centre column", options=names, help=about, **optional
            )
        about = "A date or a year. Each method page then trains on earlier patients and tests on later ones."
        names = [name for name, kind in free.items() if kind in ("date", "number")]
        with second:
            by = remembered(
                st.selectbox, "split by", given.split_by, "Split by date", options=names, help=about, **optional
            )
        at = ""
        if by:
            with third:
                at = remembered(
                    st.text_input, "split at", given.split_at or "", "Later patients from", placeholder="The last third"
                )
    return replace(roles, centre=centre, split_by=by, split_at=at.strip() or None)
