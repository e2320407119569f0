"""Blocks on a page."""

from collections.abc import Callable, Iterable
from itertools import groupby

import streamlit as st

from medsel_core.render.documents import document_bytes
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.display import (
    halves,
    offer_report,
    show_answer,
    show_cautions,
    show_figure,
    show_lines,
    show_table,
)
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import (
    Block,
    Bullets,
    Caution,
    Document,
    Figure,
    Lead,
    Note,
    Printed,
    Section,
    Slow,
    Table,
)


def show_view(view: Iterable[Block], name: str) -> None:
    """The view's own blocks, then its sections as tabs. `name` remembers which is open; only that one is worked out."""
    blocks = list(view)
    sections = {block.title: block for block in blocks if isinstance(block, Section)}
    show_blocks(block for block in blocks if not isinstance(block, Section))
    if sections:
        show_blocks(sections[open_tab(name, list(sections))].contents())


def show_blocks(blocks: Iterable[Block]) -> None:
    """One below another; here a section is a heading."""
    for are_halves, run in groupby(blocks, lambda block: isinstance(block, Figure) and block.half_width):
        if are_halves:
            figures = list(run)
            for cell, figure in zip(halves(len(figures)), figures, strict=True):
                with cell:
                    _show(figure)
        else:
            for block in run:
                _show(block)


def offer_document(make: Callable[[], Document], name: str) -> None:
    """The Report button. The document is laid out and rendered only on the click."""
    offer_report(lambda: document_bytes(make()), name)


def _show(block: Block) -> None:
    match block:
        case str(text):
            st.markdown(plain(text))
        case Lead(text):
            show_answer(text)
        case Note(text):
            st.caption(plain(text))
        case Caution(text):
            show_cautions([text])
        case Bullets(points):
            st.markdown("\n".join(f"- {plain(point)}" for point in points))
        case Printed(lines):
            show_lines(lines)
        case Table(title, rows):
            st.markdown(f"**{plain(title)}**")
            show_table(rows, title)
        case Figure(title, draw):
            st.markdown(f"**{plain(title)}**")
            show_figure(draw(), title)
        case Section(title, contents):
            st.subheader(plain(title), anchor=False)
            show_blocks(contents())
        case Slow(name, key, doing, work, then):
            # In a tuple, since None may be the work's own answer.
            if done := computed(name, key, lambda: (work(),), doing, patience=0.3):
                show_blocks(then(done[0]))
