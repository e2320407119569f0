"""Pin buttons. A page that offers its report gets one for the result, and one under each table and figure after it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.ui.state.study import InView
from medsel_core.ui.state.workspace import study, this_tab
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import Block, Document
from medsel_core.views.manuscript.pinning import Name, Shown, with_pinned

PinName = Name | None  # of a table or figure that can be pinned
_ICON = ":material/keep:"


def offer_pin(report: Callable[[], Document]) -> None:
    is_first = this_tab() not in study().in_view
    study().in_view[this_tab()] = InView(report, Shown())
    if is_first and study().table:
        about = "Puts this answer in the manuscript, with the tables and figures of the open tab."
        st.button("Pin result", icon=_ICON, help=about, on_click=_pin)


def note_shown(block: Block) -> PinName:
    """Say that it is on the screen. The answer is its name, if it can be pinned."""
    in_view = study().in_view.get(this_tab())
    return in_view.shown.add(block) if in_view and study().table else None


def note_tab(title: str) -> None:
    in_view = study().in_view.get(this_tab())
    if in_view:
        in_view.shown.tab = title


def offer_item_pin(name: PinName) -> None:
    if name:
        key = f"pin/{'/'.join(name)}"
        st.button("Pin", key, icon=_ICON, type="tertiary", size="small", on_click=_pin, args=(name,))


@contextmanager
def no_pins() -> Iterator[None]:
    """Around what could identify a patient."""
    hidden = study().in_view.pop(this_tab(), None)
    try:
        yield
    finally:
        if hidden:
            study().in_view[this_tab()] = hidden


def _pin(name: PinName = None) -> None:
    """The result is looked up afresh: a callback that held it would keep its data alive after "Clear data"."""
    current = study()
    in_view = current.in_view.get(this_tab())
    if in_view is None or current.table is None:
        return
    try:
        report = replace(in_view.report(), answers=dict(current.choices))
        pins = with_pinned(current.pins, report, in_view.shown, name, current.table.fingerprint)
    except InputError as error:
        st.toast(plain(error), icon=":material/warning:")
    else:
        is_update = any(old.fingerprint != new.fingerprint for old, new in zip(current.pins, pins, strict=False))
        current.pins = pins
        done = "Pinned, in place of its pin from the earlier data." if is_update else "Pinned."
        st.toast(f"{done} It is on the Manuscript page.", icon=_ICON)
