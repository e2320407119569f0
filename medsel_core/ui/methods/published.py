"""The box in which a published score is typed. Points and Compare share it."""

import streamlit as st

from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain

_ABOUT = (
    "One condition to a line, with its points after a colon. Of a measurement's conditions that hold, the one with "
    "most points counts; where none holds, it scores 0."
)


def ask_published() -> tuple[str, ...]:
    example = "age >= 65: 1\nurea > 7: 1\nconfusion = yes: 1"
    text = remembered(st.text_area, "published", "", "Published score", placeholder=example, help=plain(_ABOUT))
    return tuple(filter(None, map(str.strip, text.splitlines())))
