"""The uploaded recordings of a study: add them, measure them, and turn them into its table."""

from dataclasses import replace
from pathlib import PurePath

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
from medsel_core.wording import plural

_SETTINGS = declared(Options)
_OURS = "recordings."  # begins the name of every choice on this page


def files_of(kind: str) -> dict[str, bytes]:
    return study().recordings.setdefault(kind, {})


def show_upload(kind: str) -> None:
    label = f"Your {kind.upper()} recordings: EDF, WFDB (each .hea with its .dat) or CSV"
    uploads = take_uploads(label, "recordings", None, accept_multiple_files=True)
    workspace().check_room(sum(len(content) for _, content in uploads))
    for name, content in uploads:
        if files_of(kind).setdefault(name, content) != content:
            st.error(plain(f"Another file named {name} is already here; remove that one, or rename this one."))


def offer_others_files(kind: str) -> None:
    """For files that were dropped in before the kind was chosen."""
    for other in KINDS:
        files = files_of(other)
        if files and st.button(f"Read the {plural(len(files), 'file')} under {other.upper()} as {kind.upper()}"):
            study().recordings[kind], study().recordings[other] = files, {}
            study().jobs.clear()
            st.rerun()


def show_files(kind: str) -> None:
    files = files_of(kind)
    with st.expander("Remove a file"), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("File to remove", list(files), index=None)
        why = None if name else "Choose a file first."
        if st.button("Remove this file", disabled=not name, help=why) and name:
            # A WFDB header takes its signal and annotation files along.
            recordings = {source.name for source in uploaded(files)}
            parts = {each for each in files.keys() - recordings if f"{PurePath(each).stem}.hea" == name}
            _remove(kind, {name, *parts})
            st.rerun()


def remove_all(kind: str) -> None:
    _remove(kind, set(files_of(kind)))
    study().forget(f"{_OURS}{kind}.")


def _remove(kind: str, names: set[str]) -> None:
    study().recordings[kind] = {name: content for name, content in files_of(kind).items() if name not in names}
    study().close()  # results and downloads hold the files too


def choose_kind() -> str:
    options = {"options": list(KINDS), "format_func": str.upper, "required": True}
    return remembered(st.segmented_control, f"{_OURS}kind", "ecg", "Kind of recording", **options)


def measured(kind: str) -> Batch | None:
    """With the settings in the sidebar. The channels to choose from are known only once the files are read."""
    ours = f"{_OURS}{kind}."

    def draw(name: str) -> object:
        return control(_SETTINGS[name], ours + name, _SETTINGS[name].default)

    with st.sidebar:
        st.header("Settings")
        channel_place = st.container()
        values: dict = {name: draw(name) for name in ("epoch_seconds", "artefact_uv") if kind == "eeg"}
        with st.expander("If a file does not say"):
            values |= {name: draw(name) for name in ("rate", "unit")}
            column = _SETTINGS["label_column"]
            typed = remembered(st.text_input, ours + column.name, "", column.label, help=plain(column.help))
    channel = study().choices.get(f"{ours}channel")
    options, files = Options(channel, label_column=typed.strip() or None, **values), dict(files_of(kind))
    # A name always keeps its content, until the jobs are cleared with it.
    key = kind, options, tuple(files)
    batch = computed("recordings", key, lambda: measure(kind, uploaded(files), options), "Measuring")
    with channel_place:
        remembered(
            st.selectbox,
            f"{ours}channel",
            None,
            _SETTINGS["channel"].label,
            options=list(dict.fromkeys([None, *(batch.channels if batch else ()), channel])),
            format_func=lambda name: name or "The first of each file",
            placeholder="The first of each file",
        )
    return batch


def ask_labels(kind: str, batch: Batch) -> tuple[dict[str, str], dict[str, str]]:
    """Each recording's label and patient, as typed."""
    labels, patients = {}, {}
    with st.container(height=400 if len(batch.recordings) > 5 else "content", border=False):
        for each in batch.recordings:
            own = ", ".join(dict.fromkeys(filter(None, each.labels)))
            left, right = st.columns(2)
            with left:
                hint = f"From the file: {own}" if own else "Such as ill, or control"
                name, title = f"{_OURS}{kind}.label.{each.name}", plain(f"Label of {each.name}")
                labels[each.name] = remembered(st.text_input, name, "", title, placeholder=hint)
            with right:
                name, title = f"{_OURS}{kind}.patient.{each.name}", plain(f"Patient of {each.name}")
                patients[each.name] = remembered(st.text_input, name, each.patient, title)
    return labels, patients


def use_as_data(kind: str, table: pd.DataFrame, notes: list[str]) -> None:
    """The recordings and their labels go along, so that another channel can be tried later."""
    frame = for_analysis(table)
    features = replace(
        from_frame(f"{kind.upper()} features", frame), findings=tuple(REMARK(text=note) for note in notes)
    )
    workspace().open(features, Roles(LABEL if LABEL in frame else "", "", patient=PATIENT))
