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
    card: Card = None,
    as_json: Json = False,
) -> None:
    """Score new patients. With outcomes in the file, also validate the model on them."""
    from medsel_core.cli import output
    from medsel_core.cli.answers import open_findings
    from medsel_core.data.prepare.flow import flow
    from medsel_core.render.documents import write_document
    from medsel_core.render.tables import csv_bytes, xlsx_bytes
    from medsel_core.scoring.answers import score_table
    from medsel_core.storage.files import check_destinations, write_new
    from medsel_core.storage.model_file import open_model
    from medsel_core.views.blocks import Caution, Note
    from medsel_core.views.model.card import card as make_card
    from medsel_core.views.model.scored import scored_summary, scored_view
    from medsel_core.views.prepare.flow import flow_summary

    check_destinations([destination, card], [model_file, *source.paths])
    model = open_model(model_file)
    if card:
        model.method.check_card()
    table = source.table(model.dictionary, dict(columns or ()))
    scored, counts = score_table(model, table), flow(table)
    table = model.completed(table)
    write_new(destination, (xlsx_bytes if destination.suffix.lower() == ".xlsx" else csv_bytes)(scored.rows))
    if card:
        write_document(card, make_card(model, [scored.external] if scored.external else []))
    if as_json:
        output.print_json(scored_summary(scored) | flow_summary(counts) | {"cautions": model.cautions})
    else:
        output.print_blocks([*scored_view(scored, model), *map(Caution, model.cautions), *map(Note, table.notes)])
        if to_settle := open_findings(finding for _, finding in table.findings_about(model.dictionary.by_name())):
            output.print_lines(["", "To settle:", *to_settle])
