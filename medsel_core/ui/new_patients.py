"""The file of new patients on the Predict page, read with the cleaning of the model's own file."""

import streamlit as st

from medsel_core.data.reading import EXTENSIONS, Cleaning, ReadOptions, open_bytes
from medsel_core.data.table import Table
from medsel_core.ui.background import computed
from medsel_core.ui.remembered import remembered
from medsel_core.ui.study import table_bytes
from medsel_core.ui.uploads import take_upload
from medsel_core.ui.workspace import study, workspace


def new_patients(cleaning: Cleaning | None) -> Table | None:
    label = "New patients, in the same columns and units. If the file has the outcome too, it validates the model."
    if upload := take_upload(label, "new patients", list(EXTENSIONS)):
        workspace().check_room(len(upload[1]))
        study().new_patients = upload
    file = study().new_patients
    if file is None:
        return None
    scope = f"new patients.{file[0]}"
    with st.expander("How to read it"), st.container(horizontal=True):
        proposed = {"placeholder": "As proposed"}
        options = ReadOptions(
            sheet=remembered(st.text_input, f"{scope}.sheet", "", "Sheet", **proposed) or None,
            header_row=remembered(
                st.number_input, f"{scope}.row", None, "Header row", value=None, min_value=0, **proposed
            ),
            decimal=remembered(
                st.selectbox,
                f"{scope}.decimal",
                None,
                "Decimal mark",
                options=["point", "comma"],
                index=None,
                **proposed,
            ),
            encoding=remembered(st.text_input, f"{scope}.encoding", "", "Encoding", **proposed) or None,
        )

    def read() -> Table:
        table = open_bytes(*file, options, cleaning)
        room.check_room(table_bytes(table))
        return table

    room = workspace()
    return computed("new patients", (file, cleaning, repr(options)), read, "Reading")
