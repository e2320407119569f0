"""Read the study's table under other options. Results go with the old values; roles stay where they still apply."""

import streamlit as st

from medsel_core.data.cohort.roles import EVERY_OTHER, Roles, levels_of
from medsel_core.data.reading import ReadOptions, reread
from medsel_core.data.table import Table
from medsel_core.ui.state.workspace import study, workspace


def read_again(table: Table, options: ReadOptions) -> None:
    old = study()
    with st.spinner("Reading…"):
        new = reread(table, options)
    opened = workspace().open(new, roles_that_apply(old.roles or Roles("", ""), table, new))
    opened.history = old.history  # what was tried still counts
    opened.choices.update({name: old.choices[name] for name in ("data.view", "data.column") if name in old.choices})


def roles_that_apply(roles: Roles, old: Table, new: Table) -> Roles:
    """A column is followed through a change of unit, which renames it."""
    now_named = {how.plain_name: how.name for how in new.cleaning.columns}
    renamed = {how.name: now_named[how.plain_name] for how in old.cleaning.columns if how.plain_name in now_named}
    outcome = renamed.get(roles.outcome, "")
    levels = levels_of(new.frame[outcome]) if outcome else {}
    splits = roles.threshold is not None and len(levels) > 2 and new.kinds[outcome] == "number"
    return Roles(
        outcome,
        roles.positive if splits or roles.positive in levels else "",
        roles.negative if roles.negative in (*levels, EVERY_OTHER) else None,
        roles.threshold if splits else None,
        renamed.get(roles.patient or ""),
        tuple(renamed[name] for name in roles.ignore if name in renamed),
        tuple(renamed[name] for name in roles.keep if name in renamed),
    )
