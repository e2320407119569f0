"""`medsel inspect`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, with_groups


@with_groups
def inspect(
    source: FileOptions,
    save_dictionary: Annotated[Path | None, Option(metavar="D.csv", help="Write the dictionary, to edit.")] = None,
    as_json: Json = False,
) -> None:
    """Show how a file was read."""
    from medsel_core.cli import output
    from medsel_core.cli.answers import open_findings
    from medsel_core.data.overview import saved_dictionary
    from medsel_core.data.prepare.prepared import unprepared
    from medsel_core.data.reading import judged
    from medsel_core.render.tables import csv_bytes
    from medsel_core.storage.files import check_destinations, write_new
    from medsel_core.views.inspect import table_summary, table_view

    check_destinations([save_dictionary], source.paths)
    table = source.table()
    if save_dictionary:
        write_new(save_dictionary, csv_bytes(saved_dictionary(unprepared(table))))
    if as_json:
        output.print_json(table_summary(table))
        return
    output.print_blocks(table_view(table))
    to_settle = open_findings(table.raised)
    if to_settle:
        output.print_lines(["To settle:", *to_settle])
    if len(table.suspects) > 1:
        declared = judged(table.options, table.suspects, "missing").arguments()
        output.print_lines([f"To declare the suspect values missing: {shlex.join(declared)}"])
