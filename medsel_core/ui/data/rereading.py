"""Read the study's table under other options. Results go with the old values; roles and settings stay."""

import re
from typing import Any

import streamlit as st

from medsel_core.data.cohort.roles import EVERY_OTHER, Roles, levels_of, new_names
from medsel_core.data.prepare.other_files import following
from medsel_core.data.prepare.prepared import StepError, others_of, prepare, steps_of
from medsel_core.data.reading import ReadOptions, reread
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.ui.state.workspace import study, workspace


def read_again(table: Table, options: ReadOptions) -> None:
    old = study()
    with st.spinner("Reading…"):
        new = reread(table, options)
    table = old.table or table
    at_hand = {**others_of(table), **old.other_files}
    others = {name: following(other, table.options, options) for name, other in at_hand.items()}
    try:
        new = prepare(new, steps_of(table), others)
    except StepError as error:
        if new.layout == table.layout:
            raise InputError(f"Nothing was changed. {error} Edit or remove it on the Prepare page first.") from None
    renamed = new_names(table, new)
    # Another sheet or header row loses columns, and with them the steps and what was said of them.
    loses_work = bool((old.roles and old.roles.outcome) or steps_of(table)) and len(renamed) < len(
        table.dictionary.entries
    )
    changed = {before: after for before, after in renamed.items() if before != after}
    choices = _followed(old.choices, changed)
    opened = workspace().open(new, roles_that_apply(old.roles or Roles("", ""), table, new), keep_current=loses_work)
    opened.choices, opened.bases, opened.is_example = choices, dict(old.bases), old.is_example
    opened.replaced = {method: [_followed(each, changed) for each in sets] for method, sets in old.replaced.items()}
    opened.other_files = others
    opened.history = dict(old.history)  # what was tried still counts
    opened.pins = list(old.pins)


def _followed(choices: dict[str, Any], renamed: dict[str, str]) -> dict[str, Any]:
    """A column may be named in a choice's value or in its name. The old name stays too, in case it meant no column."""

    def follow(name: str, value: Any, is_listed: bool = False) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(follow(name, each, is_listed=True) for each in value)
        if not isinstance(value, str):
            return value
        return _in_conditions(value, renamed) if is_listed or name == "published" else renamed.get(value, value)

    followed = {name: follow(name, value) for name, value in choices.items() if name != "data.find"}
    for before, after in renamed.items():
        followed |= {name.replace(before, after): value for name, value in followed.items() if before in name}
    return choices | followed


def _in_conditions(text: str, renamed: dict[str, str]) -> str:
    """A column alone, or as in `log(age)`, `spline(age, 3)`, `age=65` or `60 <= age < 70: 1`."""
    if text in renamed or not renamed:
        return renamed.get(text, text)
    names = "|".join(map(re.escape, sorted(renamed, key=len, reverse=True)))
    start = r"^ *(?:(?:log|log2|log10|spline|factor|trend)\(|[-+.\d]+ *(?:<=?|≤))? *"
    named = re.compile(rf"({start})({names})(?= *[=<>≤≥]|(?:, *\d)?\)$)", re.MULTILINE)
    return named.sub(lambda found: found[1] + renamed[found[2]], text)


def roles_that_apply(roles: Roles, old: Table, new: Table) -> Roles:
    """A column is followed through a change of unit, which renames it."""
    renamed = new_names(old, new)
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
        centre=renamed.get(roles.centre or ""),
        split_by=renamed.get(roles.split_by or ""),
        split_at=roles.split_at if roles.split_by in renamed else None,
        time=renamed.get(roles.time or ""),
        start=renamed.get(roles.start or ""),
        time_unit=roles.time_unit,
        horizon=roles.horizon,
        competing=tuple(level for level in roles.competing if level in levels),
        order=tuple(level for level in roles.order if level in levels),
        merge=roles.merge if levels else (),
        omit=tuple(level for level in roles.omit if level in levels),
    )
