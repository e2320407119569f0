"""`medsel inspect`."""

import shlex

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, with_groups


@with_groups
def inspect(source: FileOptions, as_json: Json = False) -> None:
    """Show how a file was read."""
    from medsel_core.cli import output
    from medsel_core.cli.answers import open_findings
    from medsel_core.data.reading import judged
    from medsel_core.views.inspect import table_summary, table_view

    table = source.table()
    if as_json:
        output.print_json(table_summary(table))
        return
    output.print_blocks(table_view(table))
    if to_settle := open_findings(table.findings):
        output.print_lines(["To settle:", *to_settle])
    if len(table.suspects) > 1:
        declared = judged(table.options, table.suspects, "missing").arguments()
        output.print_lines([f"To declare the suspect values missing: {shlex.join(declared)}"])
