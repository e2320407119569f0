"""The file of new patients on the Predict page, read by the model's dictionary."""

from dataclasses import replace

import streamlit as st

from medsel_core.data.reading import EXTENSIONS
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.ui.data.ledger import ask_raised, show_notes
from medsel_core.ui.data.read_options import ask_about, ask_layout
from medsel_core.ui.predict.bridges import ask_bridges, ask_where, read_bridged
from medsel_core.ui.predict.matching import ask_matching
from medsel_core.ui.state.new_patients import NewPatients
from medsel_core.ui.state.study import table_bytes
from medsel_core.ui.state.workspace import study, workspace
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.text import plain
from medsel_core.ui.widgets.uploads import take_upload
from medsel_core.wording import listing

_SCOPE = "new patients"


def new_patients(model: FrozenModel, needs_outcome: bool) -> Table | None:
    """None until there is a file that holds every measurement of the model."""
    room, dictionary = workspace(), model.dictionary
    upload = take_upload(_what_to_open(model, needs_outcome), _SCOPE, list(EXTENSIONS))
    if upload:
        room.check_room(len(upload[1]))
        try:
            study().new_patients = NewPatients.after(study().new_patients, upload, dictionary)
        except InputError as error:
            st.error(plain(f"{error} The file that was open stays."))
    file = study().new_patients
    if file is None:
        return None
    before, bridges = file.options_for(dictionary), file.bridges.get(dictionary, ())

    def read() -> tuple[Table, Table]:
        given = read_bridged(file.upload, before, dictionary, bridges, file.where)
        table = model.completed(given)
        room.check_room(table_bytes(table))
        return given, table

    given, table, options = None, None, before
    try:
        key = file.upload, dictionary, model.recipe, repr(before), bridges, file.where
        given, table = computed(_SCOPE, key, read, "Reading") or (None, None)
    except InputError as error:
        options = ask_about(error, options, _SCOPE)
        if options.columns and st.button("Undo the matches"):
            options = options.without_columns()
    if table:
        unused = {entry.plain_name for entry in table.dictionary.entries if entry.name not in dictionary.by_name()}
        options = ask_raised([finding for finding in table.raised if finding.column not in unused], options, _SCOPE)
        options = ask_matching(model, table, options, needs_outcome)
    bridged = ask_bridges(dictionary, bridges, is_needed=table is not None and _needs_a_formula(model, table))
    where = ask_where(file.where)
    with st.expander(plain(f"How {file.upload[0]} is read")):
        options = ask_layout(options, table.layout if table else None, _SCOPE)
        show_notes(table.notes if table else ())
    if (options, bridged, where) != (before, bridges, file.where):
        answers, every_bridge = file.answers | {dictionary: options}, file.bridges | {dictionary: bridged}
        study().new_patients = replace(file, answers=answers, bridges=every_bridge, where=where)
        st.rerun()
    return given if table and not model.lacking(table) else None


def _what_to_open(model: FrozenModel, needs_outcome: bool) -> str:
    if not (needs_outcome and model.derivation):
        return "New patients, measured in the same units. If the file has the outcome too, it validates the model."
    measured, outcome = model.recipe.inputs(model.predictor.names), model.derivation.roles.outcome_columns
    return plain(f"A table with {listing(measured)}, and the outcome in {listing(outcome)}, under any names.")


def _needs_a_formula(model: FrozenModel, table: Table) -> bool:
    """A column is absent, or has a question that no click settles."""
    questions = [question for name in model.dictionary.by_name() for question in table.waiting.get(name, ())]
    return bool(model.lacking(table)) or not all(question.answers for question in questions)
