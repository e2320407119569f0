"""`medsel run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import (
    Calculator,
    Card,
    Json,
    MethodName,
    Report,
    RoleOptions,
    Scheduler,
    Seed,
    SettingOptions,
    with_groups,
)
from medsel_core.workflows.catalogue import find_method

if TYPE_CHECKING:
    from medsel_core.workflows.result import Result


@with_groups
def run(
    name: MethodName,
    source: FileOptions,
    roles: RoleOptions,
    given: SettingOptions,
    seed: Seed = 0,
    save: Annotated[Path | None, Option(metavar="M.json", help="Write the model file.")] = None,
    report: Report = None,
    card: Card = None,
    calculator: Calculator = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Fit and validate one method."""
    from medsel_core.cli import output
    from medsel_core.storage.files import check_destinations
    from medsel_core.views.blocks import Note
    from medsel_core.views.calculator.view import check_calculator
    from medsel_core.views.model.view import model_view, result_summary
    from medsel_core.workflows.result import run as run_method

    method = find_method(name)
    settings = given.of(method.estimator)
    if card:
        method.check_card()
    check_destinations([save, report, card, calculator], source.paths)
    cohort = roles.cohort(source.table())
    if calculator:
        check_calculator(method.estimator.predictor_type, cohort.outcomes.form)
    settings = given.with_own_limits(method, cohort, settings, seed)
    result = output.with_progress(
        "Fitting and validating", lambda: run_method(method, cohort, settings, seed), scheduler
    )
    if save or report or card or calculator:
        _write(result, save, report, card, calculator)
    if as_json:
        output.print_json(result_summary(result))
    else:
        output.print_blocks([*model_view(result), *map(Note, result.cohort.all_notes)])


def _write(result: Result, save: Path | None, report: Report, card: Path | None, calculator: Path | None) -> None:
    from medsel_core.render.calculator import write_calculator
    from medsel_core.render.documents import write_document
    from medsel_core.scoring.frozen import freeze
    from medsel_core.storage.files import write_new
    from medsel_core.storage.model_file import model_bytes
    from medsel_core.views.model.card import card as make_card
    from medsel_core.views.model.view import model_report

    if calculator:
        write_calculator(calculator, freeze(result))
    if save:
        write_new(save, model_bytes(freeze(result)))
    if report:
        write_document(report, model_report(result))
    if card:
        write_document(card, make_card(freeze(result)))
