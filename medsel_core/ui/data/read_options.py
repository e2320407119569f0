"""Widgets that say how to read a file. Each returns the options as the user has just left them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from medsel_core.data.findings import OpenQuestion
from medsel_core.data.overrides import DateOrder, Decimal, ReadOptions, Separator
from medsel_core.data.table import Layout
from medsel_core.errors import InputError
from medsel_core.text_files import CODE_PAGES
from medsel_core.ui.data.findings import ask_answers
from medsel_core.ui.widgets.text import plain

_SCRIPTS = {name: f"{script} ({name})" for script, name in CODE_PAGES.items()}
_ENCODINGS = ("utf-8", "utf-16", *_SCRIPTS, "koi8-r")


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
        offered = {"options": _ENCODINGS, "format_func": lambda name: _SCRIPTS.get(name, name)}
        ask(cells.selectbox, "encoding", "Encoding", accept_new_options=True, **offered)
    ask(cells.selectbox, "decimal", "Decimal mark", options=get_args(Decimal))
    ask(cells.selectbox, "dates", "Dates", options=get_args(DateOrder))

    changed = {name for name, answer in answers.items() if answer != getattr(options, name)}
    if "sheet" in changed:
        return ReadOptions(sheet=answers["sheet"])
    renames_columns = changed & {"header_row", "separator", "encoding"}
    return replace(options.without_columns() if renames_columns else options, **answers)


def _key(scope: str, name: str, options: ReadOptions) -> str:
    """New options make new widgets, so that none shows a value that is no longer in force."""
    return f"{scope}/{hash((name, repr(options)))}"
