"""The file of new patients on the Predict page, read with the cleaning of the model's own file."""

from dataclasses import replace

import streamlit as st

from medsel_core.data.reading import EXTENSIONS, open_bytes
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.scoring.matching import Matching
from medsel_core.ui.data.ledger import ask_suspects, show_notes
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
    room = workspace()
    if upload := take_upload(label, _SCOPE, list(EXTENSIONS)):
        room.check_room(len(upload[1]))
        study().new_patients = NewPatients(upload)
    file = study().new_patients
    if file is None:
        return None
    matching = file.matchings.get(model.cleaning, Matching())
    cleaning = matching.cleaning(model)

    def read() -> Table:
        table = open_bytes(*file.upload, file.options, cleaning)
        room.check_room(table_bytes(table))
        return table

    as_read, table, options = None, None, file.options
    try:
        if as_read := computed(_SCOPE, (file.upload, cleaning, repr(options)), read, "Reading"):
            key = as_read, repr(matching), model.predictor
            table = computed("matching", key, lambda: matching.applied(model, as_read), "Reading")
    except InputError as error:
        options = ask_about(error, options, _SCOPE)
    if table:
        options = ask_suspects(table, [suspect for _, suspect in table.suspects_in(cleaning.by_name())], _SCOPE)
    matched = ask_matching(model, as_read, matching)
    with st.expander(plain(f"How {file.upload[0]} is read")):
        options = ask_layout(options, table.layout if table else None, _SCOPE)
        show_notes(table.notes if table else ())
    if (options, matched) != (file.options, matching):
        study().new_patients = replace(file, options=options, matchings=file.matchings | {model.cleaning: matched})
        st.rerun()
    return table if table and set(model.predictor.names) <= set(table.kinds) else None
