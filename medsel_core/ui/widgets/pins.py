"""Pin buttons. A page that offers its report gets one for the result, and one under each table and figure after it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.ui.state.study import InView
from medsel_core.ui.state.workspace import study, this_tab
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import Document

if TYPE_CHECKING:
    from medsel_core.views.manuscript.pinning import Item

PinName = tuple[str, str] | None  # of a table or figure that can be pinned
_ICON = ":material/keep:"


def offer_pin(report: Callable[[], Document]) -> None:
    is_first = this_tab() not in study().in_view
    study().in_view[this_tab()] = InView(report)
    if is_first and study().table:
        about = "Puts this answer in the manuscript, with the tables and figures of the open tab."
        st.button("Pin result", icon=_ICON, help=about, on_click=_pin)


def note_item(item: "Item") -> PinName:
    """Say that it is on the screen. The answer is its name, if it can be pinned."""
    from medsel_core.views.manuscript.pinning import name_of

    in_view = study().in_view.get(this_tab())
    if in_view is None or study().table is None or name_of(item) in in_view.items:
        return None
    in_view.items[name_of(item)] = item
    return name_of(item)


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
    from medsel_core.views.manuscript.pinning import with_pinned

    current = study()
    in_view = current.in_view.get(this_tab())
    if in_view is None or current.table is None:
        return
    items = [item for each, item in in_view.items.items() if name in (None, each)]
    try:
        report = replace(in_view.report(), answers=dict(current.choices))
        current.pins = with_pinned(current.pins, report, items, current.table.fingerprint)
    except InputError as error:
        st.toast(plain(error), icon=":material/warning:")
    else:
        st.toast("Pinned. It is on the Manuscript page.", icon=_ICON)
