"""A formula for one of the model's columns from what another hospital records, such as bands from millimetres."""

from dataclasses import replace

import streamlit as st

from medsel_core.data.prepare.formulas.syntax import literal
from medsel_core.data.prepare.prepared import prepare
from medsel_core.data.prepare.steps import Derived
from medsel_core.data.reading import Dictionary, ReadOptions, open_bytes
from medsel_core.data.table import Table
from medsel_core.ui.widgets.display import show_lines
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import listing

Bridges = tuple[Derived, ...]
_EXAMPLES = ('"small" if size <= 20 else "medium" if size <= 50 else "large"', "glucose * 18", "death or relapse")


def read_bridged(upload: tuple[str, bytes], options: ReadOptions, dictionary: Dictionary, bridges: Bridges) -> Table:
    """A bridged column meets the model's dictionary only once it is derived."""
    names = [bridge.name for bridge in bridges]
    unbridged = replace(options, real={name: codes for name, codes in options.real.items() if name not in names})
    table = open_bytes(*upload, unbridged, dictionary.only(dictionary.by_name().keys() - names))
    if not bridges:
        return table
    table = prepare(table, bridges, replaceable=names)
    return replace(table, options=replace(table.options, real=table.options.real | options.real))


def ask_bridges(dictionary: Dictionary, bridges: Bridges, is_needed: bool) -> Bridges:
    entries = dictionary.by_name()
    with st.expander("Work out a column that this file records otherwise", expanded=is_needed):
        for bridge in bridges:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{bridge.name} = {bridge.formula}")
                if st.button(plain(f"Remove the formula for {bridge.name}"), type="tertiary"):
                    return tuple(each for each in bridges if each != bridge)
        afresh = f"bridge/{hash(bridges)}"  # the form empties once a formula is taken
        name = st.selectbox("The model's column", list(entries), index=None, placeholder="Choose a column", key=afresh)
        if name is None:
            return bridges
        if levels := entries[name].levels:
            st.caption(plain(f"The formula must give {listing(map(literal, levels), 30, 'or')}."))
        with st.form("bridge", border=False):
            formula = st.text_input("Formula, in this file's columns", autocomplete="off").strip()
            if st.form_submit_button("Use this formula") and formula:
                return (*(each for each in bridges if each.name != name), Derived(name, formula))
        st.caption("For example:")
        show_lines(_EXAMPLES)
    return bridges
