"""The form in which the user says which of a new file's columns and levels are the model's."""

import streamlit as st

from medsel_core.data.conform.codes import CODES_IN_DOUBT, UNKNOWN_LEVEL, is_code
from medsel_core.data.overrides import AS_MISSING, ReadOptions
from medsel_core.data.prepare.lineage import ancestors
from medsel_core.data.table import Table
from medsel_core.scoring.answers import spare_columns
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import listing

_MOST_ASKED = 120


def ask_matching(model: FrozenModel, table: Table, options: ReadOptions, needs_outcome: bool) -> ReadOptions:
    """What is already matched stays in the form, so that it can be changed."""
    absent = _absent(model, table)
    levels = _levels_to_match(model, table)
    needed = model.lacking(table)
    if needed:
        advice = "say which column holds each, or work it out. If it was not recorded here, make the model without it"
        st.warning(plain(f"The model needs {listing(needed)}; {advice}."), icon=":material/help:")
    if not (absent or levels or options.sources):
        return options
    is_unfinished = needed or (needs_outcome and absent) or None in levels.values()
    is_open = bool(is_unfinished or options.sources or options.meanings)
    entries, spare = table.dictionary.by_name(), spare_columns(model, table)
    with st.expander("Match the file to the model", expanded=is_open):
        cells = st.grid(min_column_width=240)

        def ask(label: str, chosen: str | None, choices: list[str]) -> str | None:
            offered = list(dict.fromkeys([None, chosen, *choices]))
            return cells.selectbox(
                plain(label), offered, offered.index(chosen), format_func=_shown, placeholder="Not matched"
            )

        for name in sorted({*options.sources, *absent[:_MOST_ASKED]}):
            options = options.with_column(name, sources=ask(f"Column for {name}", options.sources.get(name), spare))
        for (name, word), level in sorted(levels.items()):
            answer = ask(f"“{word}” in {name} is", level, [*entries[name].levels, AS_MISSING])
            if answer != level:
                column = entries[name].plain_name
                said = options.meanings.get(column, {}) | {word: answer}
                options = options.with_column(column, meanings={w: new for w, new in said.items() if new is not None})
    return options


def _absent(model: FrozenModel, table: Table) -> list[str]:
    """A derived column that the file holds needs none of its sources."""
    sources, names = model.recipe.sources, model.dictionary.by_name()
    unmade = {name: uses for name, uses in sources.items() if name not in table.kinds}
    only_sources = {name for uses in sources.values() for name in uses} - {*model.predictor.names, *model.recipe.judged}
    wanted = ancestors((name for name in names if name not in only_sources), unmade)
    return [name for name in wanted if name in names and name not in table.kinds]


def _levels_to_match(model: FrozenModel, table: Table) -> dict[tuple[str, str], str | None]:
    """Column and the file's word -> what it is taken for. A code that fits may still mean something else here."""
    levels: dict[tuple[str, str], str | None] = {}
    names = model.dictionary.by_name().keys() - model.completed(table).worked_out.keys()
    for name, finding in table.findings_about(names):
        if finding.code in (UNKNOWN_LEVEL.code, CODES_IN_DOUBT.code) and finding.answers:  # else it takes a formula
            levels |= {(name, word): None for word in finding.values}
    for entry in table.dictionary.only(names).entries:
        if entry.levels:
            levels |= {(entry.name, word): level for word, level in entry.spellings if is_code(word) or level != word}
    return dict(list(levels.items())[:_MOST_ASKED])


def _shown(option: str | None) -> str:
    return "Not matched" if option is None else "Missing" if option == AS_MISSING else option
