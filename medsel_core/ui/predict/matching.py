"""The form in which the user says which of a new file's columns and levels are the model's."""

import streamlit as st

from medsel_core.data.table import Table
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.scoring.matching import Matching, known_levels, spare_columns
from medsel_core.scoring.new_codes import AS_MISSING, is_code
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import listing

_MOST_ASKED = 120


def ask_matching(model: FrozenModel, table: Table | None, matching: Matching) -> Matching:
    """`table` has the file's own levels. What is already matched stays in the form, so that it can be changed."""
    if table is None:
        return Matching() if matching.columns and st.button("Undo the matches") else matching
    absent = [how.name for how in model.cleaning.columns if how.name not in table.kinds]
    known, meanings = known_levels(model), matching.meanings(model, table)
    taken = {
        (name, old): new if new in (*known[name], AS_MISSING) else None
        for name, levels in meanings.items()
        for old, new in levels.items()
    }
    unknown = [asked for asked, new in taken.items() if new is None]
    # A code that fits may still mean something else here, so every code can be matched.
    presumed = [(name, old) for (name, old), new in taken.items() if is_code(old) or new != old]
    questions = list(dict.fromkeys([*unknown, *presumed]))[:_MOST_ASKED]
    if needed := [name for name in absent if name in model.predictor.names]:
        st.warning(plain(f"The model needs {listing(needed)}; say which column holds each."), icon=":material/help:")
    if not (absent or questions or matching.columns or matching.levels):
        return matching
    spare = spare_columns(model, table)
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
        levels = dict(matching.levels)
        for name, old in sorted({*levels, *questions}):
            shown = levels.get((name, old), taken.get((name, old)))
            answer = ask(f"“{old}” in {name} is", shown, [*known[name], AS_MISSING])
            if answer is None:
                levels.pop((name, old), None)
            elif answer != shown:
                levels[name, old] = answer
    return Matching({name: column for name, column in columns.items() if column}, levels)


def _shown(option: str | None) -> str:
    return "Not matched" if option is None else "Missing" if option == AS_MISSING else option
