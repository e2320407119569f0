"""What each column of a table holds."""

from typing import Any

import pandas as pd

from medsel_core.data.cells.layout import ROWS_ACCOUNTED
from medsel_core.data.dictionary import sheet
from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.findings import SUSPECT, Answer
from medsel_core.data.overrides import range_text
from medsel_core.data.table import Layout, Table
from medsel_core.wording import as_text, listing, number, plural

_SAID = {
    "sheet": "The sheet is {}",
    "header_row": "The header is row {}",
    "last_row": "The last patient is in row {}",
    "separator": "The separator is a {}",
    "encoding": "The encoding is {}",
    "decimal": "The decimal mark is a {}",
    "dates": "Dates are {}",
    "dictionary": "The columns are as {} declares",
    "kinds": "its kind is {}",
    "missing": "{} declared missing",
    "real": "{} kept as real",
    "units": "its unit is {}",
    "orders": "its levels have {}",
    "meanings": "{}",
    "valid": "its valid range is {}",
    "labels": "its label is “{}”",
    "marks": "its decimal mark is a {}",
    "sources": "the file calls it {}",
}


def layout_lines(layout: Layout) -> list[str]:
    """Where the table was found, if its format leaves a choice."""
    if layout.header_row is None:
        return []
    where = f"Sheet {layout.sheet}" if layout.sheet else f"{layout.encoding} text, {layout.separator}-separated"
    header = f"the header in row {layout.header_row:,}" if layout.header_row else "no header"
    return [f"{where}, with {header} and the last patient in row {layout.last_row:,}."]


def row_account(table: Table) -> str:
    """Every row of the file is in the table, or is left out for a reason."""
    kept, total = len(table.frame), table.layout.last_row or len(table.frame)
    told = next((finding for finding in table.findings if finding.code == ROWS_ACCOUNTED.code), None)
    if told:
        total, others = told.parameters["total"], told.parameters["others"]
    elif total == kept:
        return f"All {plural(kept, 'row')} of the file are in the table."
    else:
        is_one_header = total - kept == 1 and table.layout.header_row
        others = [f"{total - kept:,} as the header{'' if is_one_header else ' or as blank'}"]
    return (
        f"{plural(total, 'row')} in the file = {kept:,} in the table + {total - kept:,} left out ({listing(others)})."
    )


def answer_sentence(answer: Answer) -> str:
    """For one of `ReadOptions.answers`."""
    said = _SAID[answer.option].format(_in_words(answer.option, answer.value))
    return f"{answer.column}: {said}." if answer.column else f"{said}."


def _in_words(option: str, value: Any) -> str:
    if option == "dictionary":
        return value.name
    if option == "valid":
        return range_text(value)
    if option == "orders":
        return f"the order {' < '.join(map(as_text, value))}" if value else "no order"
    if option == "meanings":
        return listing(f"“{text}” means {meaning or 'missing'}" for text, meaning in value.items())
    return listing(f"“{as_text(code)}”" for code in value) if option in ("missing", "real") else as_text(value)


def contents(table: Table, entry: Entry) -> str:
    """A column's range or levels, and its gaps, in a few words."""
    if entry.name in table.waiting:
        return "waits for an answer"
    column = table.frame[entry.name]
    filled = column.count()
    if not filled:
        return "nothing"
    if entry.kind == "number":
        held = f"{number(column.min(), 4)} to {number(column.max(), 4)}"
    else:
        held = plural(len(entry.levels), "level") if entry.levels else plural(int(filled), "value")
    return held if filled == len(column) else f"{held}; {len(column) - filled:,} missing"


def column_summaries(table: Table) -> list[dict[str, Any]]:
    numbers = table.frame[[name for name, kind in table.kinds.items() if kind == "number"]]
    missing, means = table.frame.isna().sum().to_dict(), numbers.mean().to_dict()
    labels = {entry.name: entry.label for entry in table.dictionary.entries}
    summaries = []
    for name, kind in table.kinds.items():
        summary = {"name": name, "kind": kind, "missing": missing[name]}
        if kind == "number":
            summary["mean"] = None if pd.isna(means[name]) else means[name]
        elif kind == "category":
            summary["levels"] = table.frame[name].cat.categories.tolist()
        if labels.get(name):
            summary["label"] = labels[name]
        if name in table.waiting:
            summary["waiting"] = True
        summaries.append(summary)
    return summaries


def saved_dictionary(table: Table) -> pd.DataFrame:
    """A column that is in doubt gets no levels, and no kind but the user's, so that saving answers no question."""
    in_doubt = {finding.column for finding in table.raised if finding.code != SUSPECT}
    rows = []
    for entry in table.dictionary.entries:
        row = sheet.row_of(entry, table.options)
        is_said = entry.plain_name in table.options.kinds or table.options.declared(entry.plain_name).kind
        if entry.plain_name in in_doubt and not is_said:
            row |= dict.fromkeys([sheet.KIND, sheet.LEVELS, sheet.ORDERED], "")
        rows.append(row)
    return pd.DataFrame(rows)


def columns_table(table: Table) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": summary["name"],
            "Kind": f"{summary['kind']}, waits for an answer" if "waiting" in summary else summary["kind"],
            "Missing": summary["missing"],
            "Holds": listing(summary.get("levels", []), 6)
            if summary.get("mean") is None
            else f"mean {number(summary['mean'], 4)}",
        }
        for summary in column_summaries(table)
    )
