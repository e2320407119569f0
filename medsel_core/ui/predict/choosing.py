"""Which model the Predict page uses: one of the study's, one from a file, or one that was just recalibrated."""

from dataclasses import dataclass

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.scoring.frozen import FrozenModel, freeze
from medsel_core.storage.model_file import read_model
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import NotYet
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.results import validated_behind
from medsel_core.ui.widgets.text import plain
from medsel_core.ui.widgets.uploads import take_upload
from medsel_core.workflows.result import Result

FROM_FILE, RECALIBRATED = "file", "recalibrated"


@dataclass(frozen=True, eq=False)
class Chosen:
    title: str
    file_name: str  # that it has, or would be saved under
    model: FrozenModel
    result: Result | None = None


def choose_model() -> Chosen | None:
    current = study()
    with st.sidebar:
        st.header("Model")
        picker = st.container()
        upload = take_upload("Or open a model file", "model", ["json"])
        if upload:
            try:
                current.model_file, current.choices["model"] = (upload[0], read_model(*upload)), FROM_FILE
            except InputError as error:
                st.error(plain(error))
    usable = {name: r for name, r in current.results.items() if not (r.was_stopped or r.cohort.too_few)}
    files = {key: file for key, file in ((FROM_FILE, current.model_file), (RECALIBRATED, current.recalibrated)) if file}
    titles = {
        name: r.method.title if name == r.method.name else f"{r.method.title} (as compared)"
        for name, r in usable.items()
    } | {key: file_name for key, (file_name, _) in files.items()}
    if not titles:
        return None
    with picker:
        name = remembered(
            st.selectbox, "model", list(titles)[-1], "Model to use", options=list(titles), format_func=titles.get
        )
    if name in files:
        return Chosen(titles[name], *files[name])
    result = validated_behind(usable[name])
    if result.validated is None:
        raise NotYet
    return Chosen(titles[name], f"{result.method.name}-model.json", freeze(result), result)
