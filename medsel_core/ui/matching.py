"""The form in which the user says which of a new file's columns and levels are the model's."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from medsel_core.analysis.frozen import FrozenModel
from medsel_core.analysis.matching import AS_MISSING, Matching, known_levels, unknown_levels
from medsel_core.data.roles import levels_of
from medsel_core.data.table import Table
from medsel_core.ui.text import plain
from medsel_core.wording import listing

_MOST_ASKED = 30


def ask_matching(model: FrozenModel, table: Table | None, matching: Matching) -> Matching:
    """`table` has the file's own levels. What is already matched stays in the form, so that it can be changed."""
    if table is None:
        return matching
    absent = [how.name for how in model.cleaning.columns if how.name not in table.kinds]
    known, doubted = known_levels(model), unknown_levels(model, table)
    unknown = [(name, level) for name, levels in doubted.items() for level in levels]
    # Beside an unknown code, a known one may mean something else too: 1 and 2 for 0 and 1.
    unknown += [(name, code) for name in doubted for code in levels_of(table.frame[name]) if code.isdecimal()]
    if needed := [name for name in absent if name in model.predictor.names]:
        st.warning(plain(f"The model needs {listing(needed)}; say which column holds each."), icon=":material/help:")
    if not (absent or unknown or matching.columns or matching.levels):
        return matching
    wanted = {how.name for how in model.cleaning.columns}
    spare = [how.plain_name for how in table.cleaning.columns if how.name not in wanted]
    with st.expander("Match the file to the model", expanded=bool(needed or unknown or matching != Matching())):
        cells = st.grid(min_column_width=240)

        def ask(label: str, chosen: str | None, options: list[str]) -> str | None:
            offered = list(dict.fromkeys([None, *options, chosen]))
            return cells.selectbox(
                plain(label),
                offered,
                offered.index(chosen),
                format_func=_shown,
                placeholder="Not matched",
            )

        columns = {
            name: ask(f"Column for {name}", matching.columns.get(name), spare)
            for name in sorted({*matching.columns, *absent[:_MOST_ASKED]})
        }
        levels = {
            (name, found): ask(
                f"“{found}” in {name} is",
                matching.levels.get((name, found), found if found in known[name] else None),
                [*known[name], AS_MISSING],
            )
            for name, found in sorted({*matching.levels, *unknown[:_MOST_ASKED]})
        }
    return Matching(_answered(columns), _answered({asked: to for asked, to in levels.items() if to != asked[1]}))


def _shown(option: str | None) -> str:
    return "Not matched" if option is None else "Missing" if option == AS_MISSING else option


def _answered(answers: Mapping[Any, str | None]) -> dict[Any, str]:
    return {asked: answer for asked, answer in answers.items() if answer is not None}
