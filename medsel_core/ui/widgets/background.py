"""Ask for a value that may take a while, and show progress and Stop in its place until it is there."""

from collections.abc import Callable, Hashable
from concurrent.futures import wait
from typing import Any

import streamlit as st

from medsel_core.progress import Stopped
from medsel_core.ui.server import warmup
from medsel_core.ui.server.jobs import Job
from medsel_core.ui.server.turns import turns
from medsel_core.ui.state.workspace import study, this_tab
from medsel_core.wording import plural

_POLL_SECONDS = 0.25


class NotYet(Exception):
    """Ends a page early. `st.stop()` would leave old progress bars polling, and a late poll blanks the page."""


def computed[Value](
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
    turns.watch(job.ticket, _connected_tab())
    if patience and not job.was_stopped:
        wait([job.start(urgent=True)], timeout=patience)
    if job.was_stopped:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{doing} was stopped.", width="content")
            st.button("Run again", key=f"again/{slot}", on_click=lambda: study().jobs.vacate(slot))
    if not job.is_done:
        _progress(slot, doing, live)
        return None
    try:
        return job.future.result()
    except Stopped:
        return None


def begin_page() -> None:
    """The tab now waits only for what this page goes on to ask for."""
    turns.look_away(this_tab())
    study().in_view.pop(this_tab(), None)


@st.cache_resource(scope="session", on_release=turns.look_away, show_spinner=False)
def _connected_tab() -> str:
    """Streamlit releases it when the tab closes or loses its connection."""
    return this_tab()


@st.fragment(run_every=_POLL_SECONDS)
def _progress(slot: str, doing: str, live: Callable[[Any], None] | None) -> None:
    job = study().jobs.current(slot)
    if job is None or job.is_done:
        st.rerun()
    if job.was_stopped:  # it may yet hand over the best that it has found
        return
    turns.watch(job.ticket, _connected_tab())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.monitor.fraction, 1.0), f"{doing}… {_delay(job)}")
        if st.button("Stop", key=f"stop/{slot}"):
            job.stop()
            wait([job.future], timeout=_POLL_SECONDS)
            st.rerun()
    if live and job.monitor.snapshot is not None:
        live(job.monitor.snapshot)


def _delay(job: Job) -> str:
    if turns.is_behind_own(job.ticket):
        return "Waiting for your earlier work to stop."
    others = turns.other_visitors(job.ticket)
    if others:
        return f"Taking turns with {plural(others, 'other visitor')}."
    if warmup.is_compiling():
        return "medsel has just started, and is still preparing its methods."
    return ""
