"""Widgets that say how to read a file. Each returns the options as the user has just left them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from medsel_core.data.findings import OpenQuestion
from medsel_core.data.overrides import KINDS, DateOrder, Decimal, ReadOptions, Separator, range_text, typed_range
from medsel_core.data.table import Layout, Table
from medsel_core.errors import InputError
from medsel_core.settings import assignments, split_list, typed
from medsel_core.text_files import CODE_PAGES
from medsel_core.ui.data.findings import ask_answers
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain

_ENCODINGS = ("utf-8", "utf-16", *CODE_PAGES.values(), "koi8-r")


def ask_about(error: InputError, options: ReadOptions, scope: str) -> ReadOptions:
    """Say why a file was not read and, if it can be read in two ways, offer both."""
    if not isinstance(error, OpenQuestion):
        st.error(plain(error))
        return options
    st.warning(plain(error), icon=":material/help:")
    return ask_answers(error.answers, options, scope)


def ask_layout(options: ReadOptions, layout: Layout | None, scope: str) -> ReadOptions:
    """`layout` is None while the file has not been read; every option is then offered."""
    cells = st.grid(min_column_width=170)
    answers: dict[str, Any] = {}

    def ask(widget: Callable[..., Any], name: str, label: str, **more: Any) -> None:
        chosen, proposed = getattr(options, name), getattr(layout, name, None)
        if "options" in more:
            offered = more["options"] = list(dict.fromkeys([*more["options"], *filter(None, [chosen])]))
            more["index"] = offered.index(chosen) if chosen else None
        else:
            more["value"] = chosen
        hint = "As proposed" if proposed is None else f"Proposed: {proposed}"
        answer = widget(label, key=_key(scope, name, options), placeholder=hint, **more)
        answers[name] = None if answer == "" else answer

    if layout is None:
        ask(cells.text_input, "sheet", "Sheet")
    elif layout.sheets:
        ask(cells.selectbox, "sheet", "Sheet", options=layout.sheets)
    if layout is None or layout.header_row is not None:
        ask(cells.number_input, "header_row", "Header row", min_value=0, help="0 if the file has no column names.")
        ask(cells.number_input, "last_row", "Last patient's row", min_value=1)
    if layout is None or layout.separator:
        ask(cells.selectbox, "separator", "Separator", options=get_args(Separator))
    if layout is None or layout.encoding:
        ask(cells.selectbox, "encoding", "Encoding", options=_ENCODINGS, accept_new_options=True)
    ask(cells.selectbox, "decimal", "Decimal mark", options=get_args(Decimal))
    ask(cells.selectbox, "dates", "Dates", options=get_args(DateOrder))

    changed = {name for name, answer in answers.items() if answer != getattr(options, name)}
    if "sheet" in changed:
        return ReadOptions(sheet=answers["sheet"])
    renames_columns = changed & {"header_row", "separator", "encoding"}
    return replace(options.without_columns() if renames_columns else options, **answers)


def ask_column(table: Table, scope: str) -> ReadOptions:
    options = table.options
    columns = {name: how for how in table.dictionary.entries for name in (how.source, how.plain_name)}
    name = remembered(st.selectbox, "data.column", None, "Column to change", options=list(columns), index=None)
    if name is None:
        return options
    how, kind = columns[name], options.kinds.get(name)

    def ask_codes(label: str, given: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
        return tuple(split_list(cells.text_input(label, typed(given.get(name, ())), placeholder="Such as 999, -9")))

    with st.form(_key(scope, name, options), border=False):
        cells = st.grid(min_column_width=170)
        changes = {
            "kinds": cells.selectbox("Kind", KINDS, KINDS.index(kind) if kind else None, placeholder=how.kind),
            "missing": ask_codes("Codes for missing", options.missing),
            "real": ask_codes("Suspect values that are real", options.real),
            "units": cells.text_input(
                "Unit", options.units.get(name, ""), placeholder=how.unit, help="A label: no value is converted."
            ),
            "labels": cells.text_input("Label", options.labels.get(name, ""), placeholder=how.label),
        }
        valid = range_text(options.valid[name]) if name in options.valid else ""
        valid = cells.text_input("Valid range", valid, placeholder="Such as 18..110")
        said = typed([f"{text}={meaning}" for text, meaning in options.meanings.get(name, {}).items()])
        said = cells.text_input("What texts mean", said, placeholder="Such as none=0, Y=yes")
        if how.levels:
            order = how.levels if name in options.orders else ()
            changes["orders"] = tuple(st.multiselect("Every level, lowest first", how.levels, order))
        if not st.form_submit_button("Apply"):
            return options
        try:
            meanings = assignments(split_list(said))
            return options.with_column(name, **changes, meanings=meanings, valid=typed_range(valid) if valid else None)
        except InputError as error:
            st.error(plain(error))
            return options


def _key(scope: str, name: str, options: ReadOptions) -> str:
    """New options make new widgets, so that none shows a value that is no longer in force."""
    return f"{scope}/{hash((name, repr(options)))}"
