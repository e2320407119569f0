"""The uploaded recordings of a study: add them, measure them, and turn them into its table."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from medsel_core.data.cohort.roles import Roles
from medsel_core.data.findings import REMARK
from medsel_core.data.reading import from_frame
from medsel_core.settings import declared
from medsel_core.signals.columns import LABEL, PATIENT
from medsel_core.signals.measuring import KINDS, Batch, measure
from medsel_core.signals.options import Options
from medsel_core.signals.sources import uploaded
from medsel_core.signals.table import for_analysis
from medsel_core.ui.state.workspace import study, workspace
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.controls import control
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.ui.widgets.uploads import take_uploads

_SETTINGS = declared(Options)
_OURS = "recordings."  # begins the name of every choice on this page


def show_upload() -> None:
    label = "Your recordings: EDF, WFDB (each .hea with its .dat) or CSV"
    for name, content in take_uploads(label, "recordings", None, accept_multiple_files=True):
        if study().recordings.setdefault(name, content) != content:
            st.error(plain(f"Another file named {name} is already here; rename this one and add it again."))


def remove_all() -> None:
    """Also from the study that "Go back" would return to."""
    for each in filter(None, [study(), workspace().previous]):
        each.recordings = {}
        each.jobs.clear()
        each.choices = {name: value for name, value in each.choices.items() if not name.startswith(_OURS)}


def choose_kind() -> str:
    options = {"options": list(KINDS), "format_func": str.upper, "required": True}
    return remembered(st.segmented_control, f"{_OURS}kind", "ecg", "Kind of recording", **options)


def measured(kind: str) -> Batch | None:
    """With the settings in the sidebar. The channels to choose from are known only once the files are read."""

    def draw(name: str) -> object:
        return control(_SETTINGS[name], _OURS + name, _SETTINGS[name].default)

    with st.sidebar:
        st.header("Settings")
        channel_place = st.container()
        values: dict = {name: draw(name) for name in ("epoch_seconds", "artefact_uv") if kind == "eeg"}
        with st.expander("If a file does not say"):
            values |= {name: draw(name) for name in ("rate", "unit")}
            column = _SETTINGS["label_column"]
            typed = remembered(st.text_input, _OURS + column.name, "", column.label, help=plain(column.help))
    channel = study().choices.get(f"{_OURS}channel")
    options, files = Options(channel, label_column=typed.strip() or None, **values), dict(study().recordings)
    # A name always keeps its content, until the jobs are cleared with it.
    key = kind, options, tuple(files)
    batch = computed("recordings", key, lambda: measure(kind, uploaded(files), options), "Measuring")
    with channel_place:
        remembered(
            st.selectbox,
            f"{_OURS}channel",
            None,
            _SETTINGS["channel"].label,
            options=list(dict.fromkeys([None, *(batch.channels if batch else ()), channel])),
            format_func=lambda name: name or "The first of each file",
            placeholder="The first of each file",
        )
    return batch


def ask_labels(batch: Batch) -> tuple[dict[str, str], dict[str, str]]:
    """Each recording's label and patient, as typed."""
    labels, patients = {}, {}
    with st.container(height=400 if len(batch.recordings) > 5 else "content", border=False):
        for each in batch.recordings:
            own = ", ".join(dict.fromkeys(filter(None, each.labels)))
            left, right = st.columns(2)
            with left:
                hint = f"From the file: {own}" if own else "Such as ill, or control"
                name, title = f"{_OURS}label.{each.name}", plain(f"Label of {each.name}")
                labels[each.name] = remembered(st.text_input, name, "", title, placeholder=hint)
            with right:
                name, title = f"{_OURS}patient.{each.name}", plain(f"Patient of {each.name}")
                patients[each.name] = remembered(st.text_input, name, each.patient, title)
    return labels, patients


def use_as_data(kind: str, table: pd.DataFrame, notes: list[str]) -> None:
    """The recordings and their labels go along, so that another channel can be tried later."""
    frame, before = for_analysis(table), study()
    features = replace(
        from_frame(f"{kind.upper()} features", frame), findings=tuple(REMARK(text=note) for note in notes)
    )
    opened = workspace().open(features, Roles(LABEL if LABEL in frame else "", "", patient=PATIENT))
    opened.recordings = dict(before.recordings)
    opened.choices = {name: value for name, value in before.choices.items() if name.startswith(_OURS)}
