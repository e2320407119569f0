"""How a file was read: for the terminal, and as JSON."""

from dataclasses import asdict
from typing import Any

from medsel_core.data.cohort.roles import proposed_patient
from medsel_core.data.overview import column_summaries, columns_table, layout_lines
from medsel_core.data.prepare.flow import flow
from medsel_core.data.table import Table as PatientTable
from medsel_core.views.blocks import Block, Lead, Note, Table
from medsel_core.views.prepare.flow import flow_summary, preparation


def table_view(table: PatientTable) -> list[Block]:
    return [
        Lead(f"{table.name}: {len(table.frame):,} rows and {len(table.kinds):,} columns."),
        *layout_lines(table.layout),
        *preparation(table, flow(table, proposed_patient(table))),
        Table("Columns", columns_table(table)),
        *map(Note, table.notes or ["No value was changed and nothing was left out."]),
    ]


def table_summary(table: PatientTable) -> dict[str, Any]:
    return {
        "rows": len(table.frame),
        **flow_summary(flow(table, proposed_patient(table))),
        "notes": table.notes,
        "findings": list(map(asdict, table.findings)),
        "columns": column_summaries(table),
        "layout": asdict(table.layout),
        "suspects": [{"column": s.column, "values": s.values, "note": s.sentence} for s in table.suspects],
    }
