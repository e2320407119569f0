"""The picture of the gaps."""

import pandas as pd
import streamlit as st

from medsel_core.data.dictionary.kinds import MOST_LEVELS, naming
from medsel_core.data.table import Table
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.views.prepare.gaps import gaps_view

_CENTRE = naming("cent(?:re|er)|site|hospital|clinic|source")


def show_gaps(table: Table) -> None:
    usable = [name for name, kind in table.kinds.items() if kind in ("category", "number")]
    grouping = [name for name, levels in table.frame[usable].nunique().items() if 2 <= levels <= MOST_LEVELS]

    def groups(label: str, default: str | None) -> pd.Series | None:
        options = {"options": grouping, "index": None, "placeholder": "Choose a column"}
        name = remembered(st.selectbox, f"prepare.{label}", default, label, **options)
        return table.frame[name] if name else None

    first, second = st.columns(2)
    with first:
        centre = groups("Centre", next(filter(_CENTRE.search, grouping), None))
    cohort = study().cohort
    if cohort:
        classes = pd.Series(cohort.outcomes.truth, cohort.X.index, name=cohort.roles.outcome)
        outcome = classes.map(dict(enumerate(cohort.labels.levels))).reindex(table.frame.index)
    else:
        with second:
            outcome = groups("Outcome", None)
    show_blocks(gaps_view(table.frame, outcome, centre))
