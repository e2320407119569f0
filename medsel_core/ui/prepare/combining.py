"""The form that stacks or joins other files and sheets."""

from typing import Any

import streamlit as st

from medsel_core.data.prepare.combining import Matches
from medsel_core.data.prepare.other_files import SHEET_MARK, as_other, proposed_keys, reread_other
from medsel_core.data.prepare.prepared import others_of, unprepared
from medsel_core.data.prepare.steps import Join, Stack, Step
from medsel_core.data.reading import EXTENSIONS, ReadOptions, open_bytes, reread
from medsel_core.data.table import Table
from medsel_core.ui.data.ledger import ask_raised
from medsel_core.ui.prepare.asking import ask, ask_one
from medsel_core.ui.state.study import table_bytes
from medsel_core.ui.state.workspace import study, workspace
from medsel_core.ui.widgets.text import plain
from medsel_core.ui.widgets.uploads import take_uploads

_WAYS = {"join": "Join: more columns for these patients", "stack": "Stack: more patients"}
_REPEATS = {"first": "Its first row", "last": "Its last row", "all": "Every row, which repeats the patient"}


def files_at_hand() -> dict[str, Table]:
    current = study()
    return {**(others_of(current.table) if current.table else {}), **current.other_files}


def ask_files(table: Table, given: Step | None) -> Step | None:
    base = unprepared(table)
    for name, content in take_uploads("Another file", "others", list(EXTENSIONS), accept_multiple_files=True):
        _hold(as_other(f"other {name}" if name == base.name else name, open_bytes(name, content), base.options))
    sheets = _unopened_sheets(base)
    names = list(dict.fromkeys([*files_at_hand(), *sheets]))
    if not names:
        return None

    def opened(name: str) -> Table:
        if name not in files_at_hand():
            book, sheet = sheets[name]
            _hold(as_other(book.name, reread(book, ReadOptions(sheet=sheet)), base.options))
        return _settled(files_at_hand()[name])

    start = "stack" if isinstance(given, Stack) else "join"
    if ask(st.radio, "Combine", start, options=list(_WAYS), format_func=_WAYS.get, horizontal=True) == "stack":
        chosen = ask(
            st.multiselect, "Files or sheets", list(given.files) if isinstance(given, Stack) else [], options=names
        )
        return Stack(tuple(opened(name).name for name in chosen)) if chosen else None
    known = given if isinstance(given, Join) else None
    latest = next(reversed(study().other_files), None)
    file = ask_one("File or sheet", known.file if known else latest, names, "Choose one")
    return _ask_join(table, opened(file), known) if file else None


def _settled(other: Table) -> Table:
    """Its doubts are asked about here, since the Data page shows only the study's own file."""
    options = ask_raised(other.raised, other.options, f"other/{other.name}")
    if options != other.options:
        _hold(reread_other(other, options))
        st.rerun()
    return other


def _hold(other: Table) -> None:
    workspace().check_room(table_bytes(other))
    study().other_files[other.name] = other


def _unopened_sheets(base: Table) -> dict[str, tuple[Table, str]]:
    books = [base, *(table for name, table in files_at_hand().items() if SHEET_MARK not in name)]
    return {
        f"{book.name}{SHEET_MARK}{sheet}": (book, sheet)
        for book in books
        for sheet in book.layout.sheets
        if book.source and sheet != book.layout.sheet
    }


def _ask_join(table: Table, other: Table, known: Join | None) -> Join | None:
    start = known.on if known and known.file == other.name else proposed_keys(table, other)
    keys = []
    for side, (place, label, source) in enumerate(
        zip(st.columns(2), ("Key in this table", "Key in the other file"), (table, other), strict=True)
    ):
        with place:
            chosen = [source.spelt(pair[side]) for pair in start]
            keys.append(ask(st.multiselect, label, chosen, other.name, options=list(source.kinds)))
    if not keys[0] or len(keys[0]) != len(keys[1]):
        st.info("Choose the column that names the patient in each; add the visit in both, if each has visits.")
        return None
    on = tuple(zip(*keys, strict=True))
    matches, repeats = Matches.of(table.frame, other.frame, other.name, on), "refuse"
    matched_only = ask(st.checkbox, "Keep only the rows that find a match", bool(known and known.matched_only))
    if matches.repeated:
        start_rule = known.repeats if known and known.repeats in _REPEATS else None
        options: dict[str, Any] = {"options": list(_REPEATS), "format_func": _REPEATS.get, "index": None}
        repeats = ask(st.radio, "Where the other file repeats a key, take", start_rule, **options)
        if repeats is None:
            st.warning(plain(matches.sentence), icon=":material/warning:")
            return None
    return Join(other.name, on, repeats, matched_only)  # type: ignore[arg-type]
