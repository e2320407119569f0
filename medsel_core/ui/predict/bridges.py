"""Formulas on a file of new patients: which rows to take, and the model's columns from what is recorded there."""

from dataclasses import replace

import streamlit as st

from medsel_core.data.prepare.formulas.syntax import literal
from medsel_core.data.prepare.prepared import prepare
from medsel_core.data.prepare.steps import Criterion, Derived
from medsel_core.data.reading import Dictionary, ReadOptions, open_bytes
from medsel_core.data.table import Table
from medsel_core.ui.widgets.display import show_lines
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import listing

Bridges = tuple[Derived, ...]
_EXAMPLES = ('"small" if size <= 20 else "medium" if size <= 50 else "large"', "glucose * 18", "death or relapse")


def read_bridged(
    upload: tuple[str, bytes], options: ReadOptions, dictionary: Dictionary, bridges: Bridges, where: str
) -> Table:
    """A bridged column meets the model's dictionary only once it is derived."""
    names = [bridge.name for bridge in bridges]
    unbridged = replace(options, real={name: codes for name, codes in options.real.items() if name not in names})
    table = open_bytes(*upload, unbridged, dictionary.only(dictionary.by_name().keys() - names))
    steps: list[Criterion | Derived] = [Criterion(where), *bridges] if where else [*bridges]
    if not steps:
        return table
    table = prepare(table, steps, replaceable=names)
    return replace(table, options=replace(table.options, real=table.options.real | options.real))


def ask_where(where: str) -> str:
    with st.expander("Take only some of its rows", expanded=bool(where)):
        example = 'hospital == "North" and age >= 18'
        return st.text_input("Rows that meet", where, placeholder=example, autocomplete="off").strip()


def ask_bridges(dictionary: Dictionary, bridges: Bridges, is_needed: bool) -> Bridges:
    entries = dictionary.by_name()
    with st.expander("Work out a column that this file records otherwise", expanded=is_needed or bool(bridges)):
        for bridge in bridges:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{bridge.name} = {bridge.formula}")
                if st.button(plain(f"Remove the formula for {bridge.name}"), type="tertiary"):
                    return tuple(each for each in bridges if each != bridge)
        afresh = f"bridge/{hash(bridges)}"  # the form empties once a formula is taken
        name = st.selectbox("The model's column", list(entries), index=None, placeholder="Choose a column", key=afresh)
        if name is None:
            return bridges
        levels = entries[name].levels
        if levels:
            st.caption(plain(f"The formula must give {listing(map(literal, levels), 30, 'or')}."))
        with st.form("bridge", border=False):
            formula = st.text_input("Formula, in this file's columns", autocomplete="off").strip()
            if st.form_submit_button("Use this formula") and formula:
                return (*(each for each in bridges if each.name != name), Derived(name, formula))
        st.caption("For example:")
        show_lines(_EXAMPLES)
    return bridges
