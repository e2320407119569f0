"""The file of new patients on the Predict page, read with the cleaning of the model's own file."""

import streamlit as st

from medsel_core.data.overrides import FOR_THE_FILE
from medsel_core.data.reading import EXTENSIONS, Cleaning, ReadOptions, open_bytes
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.ui.background import computed
from medsel_core.ui.read_options import ask_about, ask_layout
from medsel_core.ui.study import table_bytes
from medsel_core.ui.uploads import take_upload
from medsel_core.ui.workspace import study, workspace

_SCOPE = "new patients"


def new_patients(cleaning: Cleaning | None) -> Table | None:
    label = "New patients, in the same columns and units. If the file has the outcome too, it validates the model."
    room = workspace()
    if upload := take_upload(label, _SCOPE, list(EXTENSIONS)):
        room.check_room(len(upload[1]))
        study().new_patients = upload
        _remember(ReadOptions())
    file = study().new_patients
    if file is None:
        return None
    options = ReadOptions(**{name: study().choices[f"{_SCOPE}.{name}"] for name in FOR_THE_FILE})

    def read() -> Table:
        table = open_bytes(*file, options, cleaning)
        room.check_room(table_bytes(table))
        return table

    form = st.expander("How to read it")
    table, answer = None, options
    try:
        table = computed(_SCOPE, (file, cleaning, repr(options)), read, "Reading")
    except InputError as error:
        answer = ask_about(error, options, _SCOPE)
    with form:
        answer = ask_layout(answer, table.layout if table else None, _SCOPE)
    if answer != options:
        _remember(answer)
        st.rerun()
    return table


def _remember(options: ReadOptions) -> None:
    study().choices.update({f"{_SCOPE}.{name}": getattr(options, name) for name in FOR_THE_FILE})
