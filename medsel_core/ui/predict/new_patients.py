"""The file of new patients on the Predict page, read by the model's dictionary."""

from dataclasses import replace

import streamlit as st

from medsel_core.data.reading import EXTENSIONS, open_bytes
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.ui.data.ledger import ask_raised, show_notes
from medsel_core.ui.data.read_options import ask_about, ask_layout
from medsel_core.ui.predict.matching import ask_matching
from medsel_core.ui.state.new_patients import NewPatients
from medsel_core.ui.state.study import table_bytes
from medsel_core.ui.state.workspace import study, workspace
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.text import plain
from medsel_core.ui.widgets.uploads import take_upload

_SCOPE = "new patients"


def new_patients(model: FrozenModel) -> Table | None:
    """None until there is a file that holds every measurement of the model."""
    label = "New patients, measured in the same units. If the file has the outcome too, it validates the model."
    room, dictionary = workspace(), model.dictionary
    if upload := take_upload(label, _SCOPE, list(EXTENSIONS)):
        room.check_room(len(upload[1]))
        try:
            study().new_patients = NewPatients.after(study().new_patients, upload, dictionary)
        except InputError as error:
            st.error(plain(f"{error} The file that was open stays."))
    file = study().new_patients
    if file is None:
        return None
    before = file.options_for(dictionary)

    def read() -> Table:
        table = model.completed(open_bytes(*file.upload, before, dictionary))
        room.check_room(table_bytes(table))
        return table

    table, options = None, before
    try:
        table = computed(_SCOPE, (file.upload, dictionary, model.recipe, repr(before)), read, "Reading")
    except InputError as error:
        options = ask_about(error, options, _SCOPE)
        if options.columns and st.button("Undo the matches"):
            options = options.without_columns()
    if table:
        unused = {entry.plain_name for entry in table.dictionary.entries if entry.name not in dictionary.by_name()}
        options = ask_raised([finding for finding in table.raised if finding.column not in unused], options, _SCOPE)
        options = ask_matching(model, table, options)
    with st.expander(plain(f"How {file.upload[0]} is read")):
        options = ask_layout(options, table.layout if table else None, _SCOPE)
        show_notes(table.notes if table else ())
    if options != before:
        study().new_patients = replace(file, answers=file.answers | {dictionary: options})
        st.rerun()
    return table if table and not model.lacking(table) else None
