"""Sentences, tables and figures, drawn the same way on every page. Callers pass plain, unescaped text."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import streamlit as st

from medsel_core.ui.text import plain

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

_MOST_STATIC_ROWS = 32


def show_answer(sentence: str) -> None:
    """The one plain sentence that a result opens with."""
    st.subheader(plain(sentence), anchor=False)


def show_cautions(notes: Iterable[str]) -> None:
    for note in notes:
        st.warning(plain(note), icon=":material/warning:")


def show_table(frame: "pd.DataFrame", title: str) -> None:
    """`title` names the table for screen readers, and must be unique on the page."""
    if len(frame) > _MOST_STATIC_ROWS or len(frame.columns) > 12:
        st.dataframe(frame, hide_index=True, alt=title)
    else:
        st.table(frame.map(plain).rename(columns=plain), hide_index=True, border="horizontal", alt=title)


def show_figure(figure: "go.Figure", title: str, **options: Any) -> Any:
    """`title` names the figure for screen readers, and must be unique on the page. `options` go to Streamlit."""
    config = {"displaylogo": False, "showSendToCloud": False}
    options.setdefault("key", f"figure/{title}")
    return st.plotly_chart(figure, config=config, alt=title, **options)
