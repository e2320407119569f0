"""The list of pins, in which they are ordered and removed."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.display import show_cautions
from medsel_core.ui.widgets.text import plain
from medsel_core.views.manuscript.document import OUTDATED
from medsel_core.views.manuscript.pinning import other_roles
from medsel_core.wording import listing

_KINDS = {"table": "Table: ", "figure": "Figure: ", "sentence": "Text: ", "caution": "Cautions: "}
_MOVES = {"Up": ("arrow_upward", -1), "Down": ("arrow_downward", 1), "Remove": ("close", 0)}


def show_pins(fingerprint: str) -> None:
    pins, cohort = study().pins, study().cohort
    for place, pin in enumerate(pins):
        with st.container(border=True, gap="xsmall"):
            _show_entry(f"**{plain(pin.title)}**", place, None, len(pins))
            st.caption(plain(" ".join(line for piece in pin.answer[:1] for line in piece.lines)))
            if pin.fingerprint != fingerprint:
                show_cautions([f"{OUTDATED} Press Pin result on its page to bring it up to date."])
            elif cohort and (changed := other_roles(pin, cohort.roles)):
                show_cautions([f"It was pinned without the choices now made on the Data page: {listing(changed)}."])
            for item, piece in enumerate(pin.items):
                _show_entry(plain(_KINDS.get(piece.kind, "") + piece.title), place, item, len(pin.items))


def _show_entry(text: str, pin: int, item: int | None, count: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(text, width="stretch")
        buttons = st.container(horizontal=True, width="content")
        for label, (icon, step) in _MOVES.items():
            buttons.button(
                label,
                key=f"pins/{pin}/{item}/{label}",
                icon=f":material/{icon}:",
                type="secondary" if item is None else "tertiary",
                size="small",
                disabled=not 0 <= (pin if item is None else item) + step < count,
                on_click=_move,
                args=(pin, item, step),
            )


def _move(place: int, item: int | None, step: int) -> None:
    pins = study().pins
    if item is None:
        pins[:] = _moved(pins, place, step)
    elif place < len(pins):  # another tab may have removed it
        pins[place] = replace(pins[place], items=tuple(_moved(pins[place].items, item, step)))


def _moved[Entry](entries: Sequence[Entry], place: int, step: int) -> list[Entry]:
    """With no step, the entry is removed."""
    others = [*entries[:place], *entries[place + 1 :]]
    if step:
        others[place + step : place + step] = entries[place : place + 1]
    return others
