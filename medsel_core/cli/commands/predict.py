"""`medsel predict`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Card, Json, with_groups


@with_groups
def predict(
    model_file: Annotated[Path, Argument(metavar="MODEL", help="A model file that medsel saved.")],
    source: FileOptions,
    destination: Annotated[Path, Option("--output", metavar="OUT.csv", help="Gets decision, risk and note; or .xlsx.")],
    columns: Annotated[
        list[tuple[str, str]] | None,
        Option("--column", metavar="COL FILE_COL", help="The file's column for one of the model's; repeatable."),
    ] = None,
    levels: Annotated[
        list[tuple[str, str, str]] | None,
        Option("--level", metavar="COL FILE_LEVEL LEVEL", help="The model's level for one of the file's; repeatable."),
    ] = None,
    card: Card = None,
    as_json: Json = False,
) -> None:
    """Score new patients. With outcomes in the file, also validate the model on them."""
    from medsel_core.cli import output
    from medsel_core.render.card import card as make_card
    from medsel_core.render.tables import csv_bytes, xlsx_bytes
    from medsel_core.scoring.answers import score_table
    from medsel_core.scoring.matching import Matching
    from medsel_core.storage.files import check_destinations, write_new
    from medsel_core.storage.model_file import open_model
    from medsel_core.views.model import statements
    from medsel_core.views.summary import scored_summary

    check_destinations([destination, card], [model_file, source.file])
    model = open_model(model_file)
    if card:
        model.method.check_card()
    matching = Matching(dict(columns or ()), {(name, found): level for name, found, level in levels or ()})
    table = matching.applied(model, source.table(like=matching.cleaning(model)))
    scored = score_table(model, table)
    write_new(destination, (xlsx_bytes if destination.suffix.lower() == ".xlsx" else csv_bytes)(scored.rows))
    if card:
        write_new(card, make_card(model, [scored.external] if scored.external else []))
    if as_json:
        output.print_json(scored_summary(scored) | {"cautions": model.cautions})
        return
    output.print_lines([statements.scored_sentence(scored), *model.cautions, *scored.cautions])
    if scored.external:
        output.print_lines(
            [
                statements.external_sentence(scored.external, model.labels),
                statements.external_calibration(scored.external),
            ]
        )
        output.print_table(statements.performance_table({"External": scored.external.performance}))
    output.print_notes(table.notes)
