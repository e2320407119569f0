"""What each column of a table holds."""

from typing import Any

import pandas as pd

from medsel_core.data.table import Table
from medsel_core.wording import listing, number


def column_summaries(table: Table) -> list[dict[str, Any]]:
    numbers = table.frame[[name for name, kind in table.kinds.items() if kind == "number"]]
    missing, means = table.frame.isna().sum().to_dict(), numbers.mean().to_dict()
    summaries = []
    for name, kind in table.kinds.items():
        summary = {"name": name, "kind": kind, "missing": missing[name]}
        if kind == "number":
            summary["mean"] = None if pd.isna(means[name]) else means[name]
        elif kind == "category":
            summary["levels"] = table.frame[name].cat.categories.tolist()
        summaries.append(summary)
    return summaries


def columns_table(table: Table) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Column": summary["name"],
            "Kind": summary["kind"],
            "Missing": summary["missing"],
            "Holds": listing(summary.get("levels", []), 6)
            if summary.get("mean") is None
            else f"mean {number(summary['mean'], 4)}",
        }
        for summary in column_summaries(table)
    )
