"""Ways to get a table: upload one, or open an example."""

from dataclasses import dataclass, field

import streamlit as st

from medsel_core.data.examples import EXAMPLES
from medsel_core.data.reading import EXTENSIONS, Ambiguous, ReadOptions, open_bytes
from medsel_core.errors import InputError
from medsel_core.ui.data import studies
from medsel_core.ui.data.read_options import ask_about, ask_layout
from medsel_core.ui.state.workspace import study, workspace
from medsel_core.ui.widgets.text import plain
from medsel_core.ui.widgets.uploads import Upload, take_upload

_WAITING = "file that waits for an answer"


@dataclass(frozen=True)
class _Waiting:
    study: str  # the file is forgotten with the study beside which it was uploaded
    upload: Upload = field(repr=False)
    options: ReadOptions
    error: InputError


def show_upload() -> None:
    label = "Your patient table, one row for each patient or visit: CSV, Excel, SPSS, Stata, SAS, or a saved study"
    upload = take_upload(label, "table", [*EXTENSIONS, studies.SUFFIX])
    if upload:
        _open(upload, ReadOptions())
    waiting = st.session_state.get(_WAITING)
    if waiting is None or waiting.study != study().identity:
        st.session_state.pop(_WAITING, None)
        return
    options = ask_about(waiting.error, waiting.options, "upload")
    if not (isinstance(waiting.error, Ambiguous) or _is_study(waiting.upload)):
        with st.expander(plain(f"Read {waiting.upload[0]} another way")):
            options = ask_layout(options, None, "upload")
    if options != waiting.options:
        _open(waiting.upload, options)


def _open(upload: Upload, options: ReadOptions) -> None:
    try:
        if _is_study(upload):
            studies.reopen(*upload)
        else:
            with st.spinner("Reading…"):
                workspace().open(open_bytes(*upload, options))
    except InputError as error:
        st.session_state[_WAITING] = _Waiting(study().identity, upload, options, error.with_traceback(None))
    st.rerun()


def _is_study(upload: Upload) -> bool:
    return upload[0].lower().endswith(f".{studies.SUFFIX}")


def show_examples() -> None:
    cards = st.grid(min_column_width=280)
    for example in EXAMPLES.values():
        with cards.container(border=True, height="stretch"):
            if st.button(example.title, icon=":material/table:", key=f"example/{example.name}"):
                workspace().open(example.load(), example.roles).is_example = True
                st.rerun()
            st.markdown(plain(example.about))
            st.caption(plain(example.credit))


def show_earlier() -> None:
    """A way back to each study that another table has replaced."""
    with st.container(horizontal=True):
        for earlier in workspace().earlier:
            assert earlier.table
            label, key = plain(f"Go back to {earlier.table.name}"), f"back/{earlier.identity}"
            if st.button(label, key=key, icon=":material/undo:", type="tertiary"):
                workspace().go_back(earlier.identity)
                st.rerun()


def offer_clearing() -> None:
    st.button("Clear data", icon=":material/delete:", on_click=lambda: workspace().clear())
