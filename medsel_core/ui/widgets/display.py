"""Sentences, tables and figures, drawn the same way on every page. Callers pass plain, unescaped text."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import plural

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go
    from streamlit.delta_generator import DeltaGenerator

_MOST_STATIC_ROWS = 32
_PICTURES = {"png": "PNG for print", "svg": "SVG"}
_PRINT_SCALE = 4  # a figure 900 pixels wide then prints 30 cm wide at 300 dpi


def show_title(title: str) -> None:
    """The page's title, in a row whose right end `title_row` can fill once there is something to save."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(title), anchor=False)
        st.session_state["title row"] = st.container(horizontal=True, vertical_alignment="center", width="content")


def title_row() -> "DeltaGenerator":
    return st.session_state["title row"]


def halves(count: int = 2) -> list["DeltaGenerator"]:
    """Places for figures: two abreast, or one below another where that would squeeze them."""
    cells = st.grid(2, min_column_width=380)
    return [cells.container() for _ in range(count)]


def emphasis() -> Literal["primary", "secondary"]:
    """For the button to press next. No dark-theme colour is legible both as text and under a button's white label."""
    return "secondary" if st.context.theme.type == "dark" else "primary"


def show_answer(sentence: str) -> None:
    """The one plain sentence that a result opens with."""
    st.header(plain(sentence), anchor=False)


def show_cautions(notes: Iterable[str]) -> None:
    for note in notes:
        st.warning(plain(note), icon=":material/warning:")


def say_if_cut_short(most: int, count: int, noun: str) -> None:
    if count > most:
        st.caption(f"The first {most:,} of {plural(count, noun)}.")


def show_lines(lines: Iterable[str]) -> None:
    """A model as it is printed."""
    st.code("\n".join(lines), language=None, wrap_lines=True)


def offer_report(make: Callable[[], bytes], name: str) -> None:
    offer("Report", make, f"{name}-report.html", icon=":material/description:")


def offer_table(frame: "pd.DataFrame", title: str) -> None:
    from medsel_core.render.tables import csv_bytes, xlsx_bytes

    with st.container(horizontal=True, horizontal_alignment="right"):
        offer("CSV", lambda: csv_bytes(frame), f"{_file_name(title)}.csv", type="tertiary", size="small")
        offer("Excel", lambda: xlsx_bytes(frame), f"{_file_name(title)}.xlsx", type="tertiary", size="small")


def show_table(frame: "pd.DataFrame", title: str) -> None:
    """`title` names the table for screen readers and downloads, and must be unique on the page."""
    with st.container(gap=None):
        if len(frame) > _MOST_STATIC_ROWS or len(frame.columns) > 12:
            st.dataframe(frame, hide_index=True, alt=title)
        else:
            st.table(frame.map(plain).rename(columns=plain), hide_index=True, border="horizontal", alt=title)
        offer_table(frame, title)


def show_figure(figure: "go.Figure", title: str, **options: Any) -> Any:
    """`title` names the figure for screen readers and downloads, and must be unique on the page."""
    picture = study().choices.get("picture", "png")
    config = {
        "showSendToCloud": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": {
            "format": picture,
            "filename": _file_name(title),
            "scale": _PRINT_SCALE if picture == "png" else 1,
        },
    }
    st.session_state["drew a figure"] = True
    options.setdefault("key", f"figure/{title}")
    return st.plotly_chart(figure, config=config, alt=title, **options)


def show_picture_choice() -> None:
    """At the foot of a page that has figures."""
    if st.session_state.pop("drew a figure", False):
        label = "Point at a figure and click its camera to save it as"
        remembered(
            st.radio, "picture", "png", label, options=list(_PICTURES), format_func=_PICTURES.get, horizontal=True
        )


def _file_name(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")
