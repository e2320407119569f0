"""Sentences, tables and figures, drawn the same way on every page. Callers pass plain, unescaped text."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

from medsel_core.render.documents import document_bytes
from medsel_core.render.figures import chart_files, file_stem
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.pins import PinName, offer_item_pin
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import Document, Table
from medsel_core.wording import plural

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go
    from streamlit.delta_generator import DeltaGenerator

_MOST_STATIC_ROWS = 32
_FIGURE_FILES = {"svg": "SVG", "pdf": "PDF", "png": "PNG", "csv": "Values"}


def show_title(title: str) -> None:
    """The page's title, in a row whose right end `title_row` can fill once there is something to save."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(title), anchor=False)
        st.session_state["title row"] = st.container(horizontal=True, vertical_alignment="center", width="content")


def title_row() -> DeltaGenerator:
    return st.session_state["title row"]


def halves(count: int = 2) -> list[DeltaGenerator]:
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


def offer_table(frame: pd.DataFrame, title: str, pin: PinName = None, note: str = "") -> None:
    from medsel_core.render.tables import csv_bytes, xlsx_bytes

    def word_bytes() -> bytes:
        return document_bytes(Document("", [Table(title, frame, note)]), "table.docx")

    _offer_small(
        {
            "CSV": (partial(csv_bytes, frame), f"{file_stem(title)}.csv"),
            "Excel": (partial(xlsx_bytes, frame), f"{file_stem(title)}.xlsx"),
            "Word": (word_bytes, f"{file_stem(title)}.docx"),
        },
        pin,
    )


def _offer_small(files: Mapping[str, tuple[Callable[[], bytes], str]], pin: PinName) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        offer_item_pin(pin)
        for label, (make, name) in files.items():
            offer(label, make, name, type="tertiary", size="small")


def show_table(frame: pd.DataFrame, title: str, pin: PinName = None, note: str = "") -> None:
    """`title` names the table for screen readers and downloads, and must be unique on the page."""
    with st.container(gap=None):
        if len(frame) > _MOST_STATIC_ROWS or len(frame.columns) > 12:
            st.dataframe(frame, hide_index=True, alt=title)
        else:
            st.table(frame.map(plain).rename(columns=plain), hide_index=True, border="horizontal", alt=title)
        offer_table(frame, title, pin, note)
    if note:
        st.caption(plain(note))


def show_figure(figure: go.Figure, title: str, pin: PinName = None, **options: Any) -> Any:
    """`title` names the figure for screen readers and downloads, and must be unique on the page."""

    def file(ending: str) -> bytes:
        return chart_files(figure, [ending])[ending]

    config = {"showSendToCloud": False, "modeBarButtons": [["resetScale2d"]]}
    options.setdefault("key", f"figure/{title}")
    with st.container(gap=None):
        event = st.plotly_chart(figure, config=config, alt=title, **options)
        name = f"figure-{file_stem(title)}"
        files = {label: (partial(file, ending), f"{name}.{ending}") for ending, label in _FIGURE_FILES.items()}
        _offer_small(files, pin)
    return event
