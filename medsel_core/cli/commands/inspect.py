"""`medsel inspect`."""

import shlex
from dataclasses import asdict

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, with_groups


@with_groups
def inspect(source: FileOptions, as_json: Json = False) -> None:
    """Show how a file was read."""
    from medsel_core.cli import output
    from medsel_core.cli.answers import open_findings
    from medsel_core.data.cohort.roles import proposed_patient
    from medsel_core.data.overview import column_summaries, columns_table, layout_lines
    from medsel_core.data.prepare.flow import flow
    from medsel_core.data.reading import judged
    from medsel_core.views.prepare.flow import flow_summary, preparation

    table = source.table()
    counts = flow(table, proposed_patient(table))
    if as_json:
        output.print_json(
            {
                "rows": len(table.frame),
                **flow_summary(counts),
                "notes": table.notes,
                "findings": list(map(asdict, table.findings)),
                "columns": column_summaries(table),
                "layout": asdict(table.layout),
                "suspects": [{"column": s.column, "values": s.values, "note": s.sentence} for s in table.suspects],
            }
        )
        return
    output.print_lines(
        [f"{table.name}: {len(table.frame):,} rows and {len(table.kinds):,} columns.", *layout_lines(table.layout)]
    )
    output.print_blocks(preparation(table, counts))
    output.print_table(columns_table(table))
    output.print_notes(table.notes or ["No value was changed and nothing was left out."])
    if to_settle := open_findings(table.findings):
        output.print_lines(["", "To settle:", *to_settle])
    if len(table.suspects) > 1:
        declared = judged(table.options, table.suspects, "missing").arguments()
        output.print_lines(["", f"To declare the suspect values missing: {shlex.join(declared)}"])
