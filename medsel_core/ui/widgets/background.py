"""Ask for a value that may take a while, and show progress and Stop in its place until it is there."""

from collections.abc import Callable, Hashable
from concurrent.futures import wait
from typing import Any, TypeVar

import streamlit as st

from medsel_core.progress import Stopped
from medsel_core.ui.state.workspace import study

Value = TypeVar("Value")
_POLL_SECONDS = 0.25


class NotYet(Exception):
    """Ends a page early. `st.stop()` would leave old progress bars polling, and a late poll blanks the page."""


def computed(
    slot: str,
    key: Hashable,
    work: Callable[[], Value],
    doing: str,
    patience: float = 0.8,
    live: Callable[[Any], None] | None = None,
) -> Value | None:
    """The value of `work` for this `key`, or None for now; the page reruns when it is ready.

    `key` must hold all that the value depends on, apart from the cohort. With no `patience`, work starts only after
    the page is drawn. `live` draws the snapshots that the work reports. An error in the work is raised here.
    """
    job = study().jobs.request(slot, key, work)
    if patience:
        wait([job.start(urgent=True)], timeout=patience)
    if not (job.future and job.is_done):
        _progress(slot, doing, live)
        return None
    if job.was_stopped:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{doing} was stopped.", width="content")
            st.button("Run again", key=f"again/{slot}", on_click=lambda: study().jobs.vacate(slot))
    try:
        return job.future.result()
    except Stopped:
        return None


@st.fragment(run_every=_POLL_SECONDS)
def _progress(slot: str, doing: str, live: Callable[[Any], None] | None) -> None:
    job = study().jobs.current(slot)
    if job is None or job.is_done:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.monitor.fraction, 1.0), "Stopping…" if job.was_stopped else f"{doing}…")
        if st.button("Stop", key=f"stop/{slot}"):
            job.stop()
    if live and job.monitor.snapshot is not None:
        live(job.monitor.snapshot)
