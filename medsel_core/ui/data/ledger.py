"""What reading did to the study's table, what is still in doubt, and the ways to overrule it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st

from medsel_core.data.findings import SUSPECT, Finding
from medsel_core.data.overview import row_account
from medsel_core.data.reading import ReadOptions, judged
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.ui.data.editor import ask_dictionary
from medsel_core.ui.data.findings import ask_findings, ask_notes
from medsel_core.ui.data.read_options import ask_about, ask_layout
from medsel_core.ui.data.rereading import read_again
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.display import say_if_cut_short
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import plural

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

_MOST_RAISED, _MOST_LISTED = 5, 500
_REFUSED = "options that were refused"


def show_reading(table: Table, top: DeltaGenerator) -> None:
    """Doubts go in `top`, where they cannot be missed."""
    scope = study().identity
    refused = st.session_state.get(_REFUSED)
    asked, error = refused[1:] if refused and refused[0] == scope else (table.options, None)

    with top:
        settled = ask_raised(table.raised, table.options, scope)
    st.header("Dictionary", anchor=False)
    st.caption(plain(row_account(table)))
    guesses = [finding for finding in table.findings if finding.weight == "note" and finding.answers][:_MOST_RAISED]
    with st.container():
        settled = ask_notes(guesses, settled, scope)
    problems = st.container()
    with st.container():
        overruled = ask_dictionary(table, scope)
    with st.container():  # always there, so that the expander below stays as the user left it
        _show_ledger(table, [*table.raised[:_MOST_RAISED], *guesses])
    with st.expander("Change how it is read"):
        answer = ask_layout(asked, table.layout, scope)
    if error:
        with problems:
            answer = ask_about(error, answer, scope)
            st.button("Keep the table as it is", on_click=st.session_state.pop, args=(_REFUSED, None))

    for options, before in ((settled, table.options), (overruled, table.options), (answer, asked)):
        if options != before:
            try:
                read_again(table, options)
            except InputError as refusal:
                st.session_state[_REFUSED] = scope, options, refusal.with_traceback(None)
            st.rerun()


def ask_raised(raised: Sequence[Finding], options: ReadOptions, scope: str) -> ReadOptions:
    options = ask_findings(raised[:_MOST_RAISED], options, scope)
    suspects = [finding for finding in raised if finding.code == SUSPECT]
    if len(raised) > _MOST_RAISED or len(suspects) > 1:
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
            if len(raised) > _MOST_RAISED:
                st.markdown(f"**{len(raised) - _MOST_RAISED:,} more** like these are in the ledger below.")
            if len(suspects) > 1 and st.button(f"Declare all {len(suspects):,} missing", key=f"{scope}/all missing"):
                options = judged(options, suspects, "missing")
    return options


def _show_ledger(table: Table, above: Sequence[Finding]) -> None:
    shown = {finding.sentence for finding in above}
    notes = [note for note in table.notes if note not in shown]
    if not notes:
        return
    with st.expander(f"Ledger: {plural(len(notes), 'note')} on how the table was read", expanded=True):
        show_notes(notes)


def show_notes(notes: Sequence[str]) -> None:
    with st.container(height=220 if len(notes) > 7 else "content", border=False):
        st.markdown("\n".join(f"- {plain(note)}" for note in notes[:_MOST_LISTED]))
    say_if_cut_short(_MOST_LISTED, len(notes), "note")
