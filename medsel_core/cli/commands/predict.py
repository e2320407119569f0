"""`medsel predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Calculator, Card, Json, Report, with_groups

if TYPE_CHECKING:
    import pandas as pd

    from medsel_core.scoring.frozen import FrozenModel


@with_groups
def predict(
    model_file: Annotated[Path, Argument(metavar="MODEL", help="A model file that medsel saved.")],
    source: FileOptions,
    destination: Annotated[
        Path | None, Option("--output", metavar="OUT.csv", help="Gets decision, risk and note; or .xlsx.")
    ] = None,
    columns: Annotated[
        list[tuple[str, str]] | None,
        Option("--column", metavar="COL FILE_COL", help="The file's column for one of the model's; repeatable."),
    ] = None,
    training: Annotated[
        Path | None, Option(metavar="FILE", help="The model's own table or study; its patients are left out.")
    ] = None,
    new_file: Annotated[
        Path | None, Option("--recalibrate", metavar="NEW.json", help="Write a model with risks for these patients.")
    ] = None,
    refit: Annotated[
        Literal["auto", "intercept", "both"], Option(help="What to recalibrate; auto adds the slope if it is off.")
    ] = "auto",
    report: Report = None,
    card: Card = None,
    calculator: Calculator = None,
    as_json: Json = False,
) -> None:
    """Score new patients. With outcomes in the file, also validate the model on them."""
    from medsel_core.cli import output
    from medsel_core.cli.answers import open_findings
    from medsel_core.data.findings import OpenQuestion
    from medsel_core.data.prepare.flow import flow
    from medsel_core.render.calculator import write_calculator
    from medsel_core.render.documents import write_document
    from medsel_core.render.tables import csv_bytes, xlsx_bytes
    from medsel_core.scoring.answers import score_table
    from medsel_core.scoring.recalibration import recalibrate
    from medsel_core.storage.files import check_destinations, write_new
    from medsel_core.storage.model_file import model_bytes, open_model
    from medsel_core.views.blocks import Caution, Note
    from medsel_core.views.calculator.view import check_calculator
    from medsel_core.views.external.report import external_report
    from medsel_core.views.external.statements import recalibration_sentences
    from medsel_core.views.external.view import recalibration_summary
    from medsel_core.views.model.card import card as make_card
    from medsel_core.views.model.scored import scored_summary, scored_view
    from medsel_core.views.prepare.flow import flow_summary

    inputs = [model_file, *source.paths, *filter(None, [training])]
    check_destinations([destination, new_file, report, card, calculator], inputs)
    model = open_model(model_file)
    if card:
        model.method.check_card()
    if calculator:
        check_calculator(type(model.predictor), model.form)
    table = source.table(model.dictionary, dict(columns or ()))
    scored = score_table(model, table, _training_rows(model, training) if training else None)
    external, recalibrated = scored.external, None
    if external is None and (report or new_file):
        needs = "A report or a recalibration needs a validation on new patients."
        raise OpenQuestion(f"{needs} {scored.why_not_validated}", scored.ways_out)
    if external is None and not (destination or card or calculator or as_json):
        remarks = " ".join([*scored.cautions, *scored.hints])
        raise OpenQuestion(f"Name a file for the answers with --output. {remarks}", scored.ways_out)
    if external and new_file:
        recalibrated = recalibrate(model, external, model_file.name, model.checksum, refit)
        write_new(new_file, model_bytes(recalibrated))
    if destination:
        write_new(destination, (xlsx_bytes if destination.suffix.lower() == ".xlsx" else csv_bytes)(scored.rows))
    if external and report:
        options = [f"--training={training.name}"] if training else []
        write_document(report, external_report(external, model, table, model_file.name, options, recalibrated))
    latest, validations = recalibrated or model, [external] if external and not recalibrated else []
    if card:
        write_document(card, make_card(latest, validations))
    if calculator:
        write_calculator(calculator, latest, validations)
    if as_json:
        summary = scored_summary(scored, model) | flow_summary(flow(table)) | {"cautions": model.cautions}
        output.print_json(summary | {"recalibration": recalibrated and recalibration_summary(recalibrated)})
        return
    table = model.completed(table)
    blocks = [*scored_view(scored, model), *map(Note, recalibration_sentences(model))]
    blocks += [*map(Caution, model.cautions), *map(Note, table.notes)]
    if recalibrated:
        blocks.append(f"Written to {new_file}. {recalibration_sentences(recalibrated)[0]}")
    output.print_blocks(blocks)
    to_settle = open_findings(finding for _, finding in table.findings_about(model.dictionary.by_name()))
    if to_settle:
        output.print_lines(["", "To settle:", *to_settle])


def _training_rows(model: FrozenModel, file: Path) -> pd.DataFrame:
    from medsel_core.cli.studies import study_in
    from medsel_core.data.reading import open_file
    from medsel_core.scoring.answers import training_measurements

    study = study_in(file)
    return training_measurements(model, study.table if study else open_file(file, like=model.dictionary))
