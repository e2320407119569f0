"""The dictionary as one editable table, its file, and the answers that have been given."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from medsel_core.data.dictionary import sheet
from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.dictionary.files import EXTENSIONS, read_dictionary
from medsel_core.data.findings import Answer
from medsel_core.data.overrides import KINDS, ReadOptions
from medsel_core.data.overview import answer_sentence, contents, saved_dictionary
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.render.tables import csv_bytes
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.ui.widgets.uploads import take_upload
from medsel_core.wording import plural

_SEEN_AT_ONCE, _MOST_ROWS, _MOST_ANSWERS = 10, 300, 20
_CONTENTS = "Holds"
_HELP = {
    sheet.LABEL: "A description.",
    sheet.UNIT: "It joins the column's name. No value is converted.",
    sheet.LEVELS: "Every level, lowest first, with commas between them. To rename one, use Spellings.",
    sheet.SPELLINGS: "What a text or a code stands for, such as: none = 0, or: 1 = male, M = male",
    sheet.MISSING: "Such as: 999, -9",
    sheet.VALID: "Such as 18..110, or 0.. to leave one end open. Other values become missing.",
}
_WIDTHS = {sheet.LABEL: 170, sheet.LEVELS: 170, sheet.SPELLINGS: 150}  # in pixels, where they hold something
_SHOWN = (
    *(sheet.NAME, _CONTENTS, sheet.LABEL, sheet.KIND, sheet.UNIT, sheet.LEVELS, sheet.ORDERED),
    *(sheet.SPELLINGS, sheet.MISSING, sheet.VALID),
)


def ask_dictionary(table: Table, scope: str) -> ReadOptions:
    """The options as the user has just left them."""
    options, sought = table.options, ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(table.kinds) > _SEEN_AT_ONCE:
            sought = remembered(st.text_input, "data.find", "", "Find a column", placeholder="By name or label")
        with st.popover("Open a dictionary", icon=":material/upload:", key=f"{scope}/open"):  # a new table closes it
            upload = take_upload("REDCap's data dictionary, or one saved here", "dictionary", list(EXTENSIONS))
        offer("Save the dictionary", lambda: csv_bytes(saved_dictionary(table)), "dictionary.csv")
    entries = _found(table, sought.strip().casefold())
    problems = st.container()
    try:
        options = _ask_entries(table, entries, f"{scope}/dictionary/{sought}")
        if upload:
            options = replace(options, dictionary=read_dictionary(*upload))
    except InputError as error:
        problems.error(plain(error))
    named = {name for entry in entries for name in (entry.source, entry.plain_name)}
    return _ask_to_undo([each for each in table.options.answers() if not sought or each.column in named], options)


def _found(table: Table, sought: str) -> list[Entry]:
    """Those in doubt come first where not all can be shown."""
    entries = [entry for entry in table.dictionary.entries if sought in f"{entry.name}\n{entry.label}".casefold()]
    if len(entries) > _MOST_ROWS:
        in_doubt = {finding.column for finding in table.raised}
        entries.sort(key=lambda entry: entry.plain_name not in in_doubt)
    return entries


def _ask_entries(table: Table, entries: list[Entry], key: str) -> ReadOptions:
    if not entries:
        st.caption("No column has that in its name or label.")
        return table.options
    rows = [sheet.row_of(entry, table.options) | {_CONTENTS: contents(table, entry)} for entry in entries[:_MOST_ROWS]]
    widths = {heading: width for heading, width in _WIDTHS.items() if any(row[heading] for row in rows)}
    columns = {name: st.column_config.TextColumn(help=about, width=widths.get(name)) for name, about in _HELP.items()}
    columns |= {
        sheet.NAME: st.column_config.TextColumn(pinned=True, disabled=True),
        _CONTENTS: st.column_config.TextColumn(disabled=True),
        sheet.KIND: st.column_config.SelectboxColumn(options=KINDS),
        sheet.ORDERED: st.column_config.SelectboxColumn(options=(sheet.YES, sheet.NO), width=90),
    }
    with st.form(f"{key}/form", border=False):
        typed = st.data_editor(
            pd.DataFrame(rows),
            key=key,
            hide_index=True,
            column_order=_SHOWN,
            column_config=columns,
            placeholder="",
            alt="Dictionary",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            is_applied = st.form_submit_button("Apply changes")
            st.caption("Double-click a cell to change it.")
            if len(entries) > len(rows):
                st.caption(f"These are {len(rows)} of {len(entries):,} columns; find the others by name.")
    options = table.options
    if is_applied:
        for before, after in zip(rows, typed.fillna("").to_dict("records"), strict=True):
            if after != before:
                options = sheet.edited(options, before, after)
    return options


def _ask_to_undo(answers: list[Answer], options: ReadOptions) -> ReadOptions:
    if not answers:
        return options
    with st.expander(f"Your {plural(len(answers), 'answer')}", expanded=True):
        for place, answer in enumerate(answers[:_MOST_ANSWERS]):
            with st.container(horizontal=True, vertical_alignment="center"):
                sentence = answer_sentence(answer)
                if st.button("Undo", key=f"undo/{place}/{sentence}", icon=":material/undo:", type="tertiary"):
                    options = options.without(answer)
                st.markdown(plain(sentence))
        if len(answers) > _MOST_ANSWERS:
            st.caption(f"These are the first {_MOST_ANSWERS}; find a column to see its own.")
    return options
