"""Blocks on a page."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from medsel_core.render.documents import document_bytes
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.display import (
    halves,
    show_answer,
    show_cautions,
    show_figure,
    show_lines,
    show_table,
)
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.known_in_time import show_rests_on
from medsel_core.ui.widgets.pins import no_pins, note_shown, note_tab, offer_item_pin, offer_pin
from medsel_core.ui.widgets.remembered import open_tab, remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import (
    Block,
    Bullets,
    Caution,
    Choice,
    Document,
    Figure,
    Lead,
    Note,
    Number,
    OnScreen,
    Printed,
    RestsOn,
    Section,
    Slow,
    Table,
    Tiles,
    section,
)

_MOST_BUTTONS = 3  # of a choice; a longer one is a list
Tabs = Mapping[str, Callable[[Section], None]]


def show_view(view: Iterable[Block], name: str, own_tabs: Tabs | None = None) -> None:
    """The view's own blocks, then its sections as tabs. `name` remembers which is open; only that one is worked out.

    `own_tabs` draws the sections, by title, in which the page adds something to click, and further tabs.
    """
    blocks = list(view)
    sections = {block.title: block for block in blocks if isinstance(block, Section)}
    for title in own_tabs or ():
        sections.setdefault(title, section(title, []))
    with st.container():  # so that a sentence arriving late does not redraw the tabs
        show_blocks(block for block in blocks if not isinstance(block, Section))
    if not sections:
        return
    opened = sections[open_tab(name, list(sections))]
    note_tab(opened.title)
    if own_tabs and opened.title in own_tabs:
        own_tabs[opened.title](opened)
    else:
        show_blocks(opened.contents())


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


def show_chart(figure: Figure, **options: Any) -> Any:
    """The options and the answer are those of `st.plotly_chart`."""
    st.markdown(f"**{plain(figure.title)}**")
    event = show_figure(figure.draw(), figure.title, note_shown(figure), **options)
    if figure.note:
        st.caption(plain(figure.note))
    return event


def offer_document(make: Callable[[], Document], name: str, in_view: Callable[[], Document] | None = None) -> None:
    """The Report and Pin buttons. The document is laid out only on the click, with the choices made on the page.

    Call it before the view is shown, so that each table and figure gets its own Pin. `in_view` is the report of what
    the page shows, where that is only a part of the document.
    """
    choices = study().choices

    def file(file_name: str) -> bytes:
        return document_bytes(replace(make(), answers=dict(choices)), file_name)

    for label, file_name in {"Report": f"{name}-report.html", "Word report": f"{name}-report.docx"}.items():
        offer(label, partial(file, file_name), file_name, icon=":material/description:")
    offer_pin(in_view or make)


def _show(block: Block) -> None:
    if isinstance(block, str | Lead | Caution):
        note_shown(block)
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
            with st.container(horizontal=True, horizontal_alignment="right"):
                offer_item_pin(note_shown(block))
        case Table(title, rows, note):
            st.markdown(f"**{plain(title)}**")
            show_table(rows, title, note_shown(block), note)
        case Figure():
            show_chart(block)
        case Tiles():
            _show_tiles(block)
        case RestsOn():
            show_rests_on(block)
        case Section(title, contents):
            st.subheader(plain(title), anchor=False)
            show_blocks(contents())
        case OnScreen(contents):
            with no_pins():
                show_blocks(contents())
        case Choice() | Number():
            show_blocks(block.then(_ask(block)))
        case Slow():
            _show_slow(block)


def _show_tiles(block: Tiles) -> None:
    sides = st.grid(2, min_column_width=370)  # four abreast or two by two, never three and one
    for start in range(0, len(block.tiles), 2):
        pair = sides.grid(2, min_column_width=150)
        for tile in block.tiles[start : start + 2]:
            shown = plain(tile.label), plain(tile.value)
            pair.metric(*shown, delta_description=plain(tile.beside), help=plain(tile.meaning), border=True)


def _ask(block: Choice | Number) -> Any:
    def ask(widget: Callable[..., Any], **options: Any) -> Any:
        return remembered(widget, block.name, block.default, plain(block.label), **options)

    if isinstance(block, Number):
        limits = {"min_value": block.low, "max_value": block.high, "help": plain(block.about)}
        if block.default is None:
            return ask(st.number_input, placeholder="Not set", width=280, **limits)
        return ask(st.slider, **limits)
    if isinstance(block.default, list):
        return ask(st.multiselect, options=block.options, max_selections=block.most)
    if len(block.options) <= _MOST_BUTTONS:
        return ask(st.radio, options=block.options, format_func=plain, horizontal=True)
    return ask(st.selectbox, options=block.options)


def _show_slow(block: Slow) -> None:
    def work() -> tuple[Any]:
        return (block.work(),)  # wrapped, since None may be the work's own answer

    with st.container():
        done = computed(block.name, block.key, work, block.doing, 0.3, partial(_show_live, block))
    if done and block.on_request:
        study().choices[block.name] = True
    if done and block.trials:
        study().record_all(block.trials(done[0]))
    if done:
        show_blocks(block.then(done[0]))
    else:
        with no_pins():
            show_blocks(block.until)


def _show_live(block: Slow, so_far: Any) -> None:
    with no_pins():
        show_blocks(block.live(so_far))
