"""What each column of a table holds."""

from typing import Any

import pandas as pd

from medsel_core.data.table import Layout, Table
from medsel_core.wording import listing, number


def layout_lines(layout: Layout) -> list[str]:
    """Where the table was found, if its format leaves a choice."""
    if layout.header_row is None:
        return []
    where = f"Sheet {layout.sheet}" if layout.sheet else f"{layout.encoding} text, {layout.separator}-separated"
    header = f"the header in row {layout.header_row:,}" if layout.header_row else "no header"
    return [f"{where}, with {header} and the last patient in row {layout.last_row:,}."]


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
