"""From ECG or EEG recordings to a table."""

import streamlit as st

from medsel_core.render.tables import csv_bytes
from medsel_core.signals import extra
from medsel_core.signals.columns import BEATS_AVERAGED, LABEL
from medsel_core.signals.measuring import Batch, Measured
from medsel_core.signals.pwave import FEATURES
from medsel_core.signals.table import cautions, for_analysis, headline, windows_table
from medsel_core.ui import recordings
from medsel_core.ui.widgets.background import NotYet
from medsel_core.ui.widgets.display import emphasis, show_answer, show_cautions, show_figure
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.views.recordings import p_wave_figure, spectrogram_figure
from medsel_core.wording import number

PREVIEW_ROWS = 500


def show_minute(recording: Measured) -> None:
    minutes = recording.windows
    place = next((place for place, minute in enumerate(minutes, 1) if not minute.reason), 1)
    if len(minutes) > 1:
        limits = {"min_value": 1, "max_value": len(minutes)}
        place = remembered(st.slider, f"recordings.minute.{recording.name}", place, "Minute", **limits)
    minute = minutes[place - 1]
    if minute.reason:
        st.info(plain(f"This minute has no values: {minute.reason}."))
    else:
        duration, inflection, energy, amplitude = (number(minute.cells[name]) for name in FEATURES)
        st.markdown(
            f"Averaged over {minute.cells[BEATS_AVERAGED]} beats, the P wave lasts **{duration} ms** and peaks after "
            f"**{inflection} ms**, at **{amplitude} mV**; its energy is **{energy} mV²·ms**."
        )
    if minute.curve is not None:
        show_figure(p_wave_figure(minute), "Averaged P wave")


def show_recording(kind: str, batch: Batch) -> None:
    titles = {each.name: f"{each.name}, channel {each.channel}" for each in batch.recordings}
    names = list(titles)
    name = remembered(st.selectbox, "recordings.shown", names[0], "Recording", options=names, format_func=titles.get)
    recording = batch.recordings[names.index(name)]
    if kind == "ecg":
        show_minute(recording)
    else:
        show_figure(spectrogram_figure(recording.windows, batch.seconds), "Spectrogram")


def show_batch(kind: str, batch: Batch) -> None:
    answer = st.container()
    show_recording(kind, batch)
    st.header("Label each file", anchor=False)
    st.caption("Give the files of one patient the same patient, so that no patient is tested on their own data.")
    table = windows_table(batch, *recordings.ask_labels(kind, batch))
    notes, usable = cautions(batch, table), for_analysis(table)
    with answer:
        show_answer(headline(batch, table))
        show_cautions(notes)
    if len(usable) and (LABEL not in usable or usable[LABEL].nunique() < 2):
        st.info("A method needs two different labels to tell apart.")
    with st.container(horizontal=True):
        why = "No row could be measured." if usable.empty else None
        if st.button("Use as data", type=emphasis(), icon=":material/arrow_forward:", disabled=usable.empty, help=why):
            recordings.use_as_data(kind, table, [*batch.problems, *notes])
            st.switch_page("pages/data.py")
        offer("Download every row", lambda: csv_bytes(table), f"{kind}_features.csv")
    with st.expander("First rows"):
        st.dataframe(table.head(PREVIEW_ROWS), hide_index=True, alt="First rows", placeholder="")


heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Recordings", anchor=False)
if not extra.is_installed():
    st.info(plain(f"{extra.NEEDED} this, then start medsel again:"))
    st.code(extra.INSTALL_LINE, "bash")
    raise NotYet
left, right = st.columns([1, 5])
with left:
    chosen = recordings.choose_kind()
with right:
    recordings.show_upload(chosen)
if not recordings.files_of(chosen):
    st.markdown(
        "Turn recordings into a table: the averaged P wave of each minute of **ECG**, or the spectrum of each epoch "
        "of **EEG**. Names and birth dates in a file's header are never used. The file's own name is, as the patient."
    )
    recordings.offer_others_files(chosen)
    raise NotYet
heading.button("Remove recordings", icon=":material/delete:", on_click=recordings.remove_all, args=(chosen,))
recordings.show_files(chosen)
found = recordings.measured(chosen)
if found:
    for problem in found.problems:
        st.error(plain(problem))
    if found.recordings:
        show_batch(chosen, found)
