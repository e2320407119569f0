"""`medsel run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import (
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
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Fit and validate one method."""
    from medsel_core.cli import output
    from medsel_core.storage.files import check_destinations
    from medsel_core.views.model import statements
    from medsel_core.views.model.statements import vote_lines
    from medsel_core.views.summary import result_summary
    from medsel_core.workflows.result import run as run_method

    method = find_method(name)
    settings = given.of(method.estimator)
    if card:
        method.check_card()
    check_destinations([save, report, card], [source.file])
    cohort = roles.cohort(source.table())
    result = output.with_progress(
        "Fitting and validating", lambda: run_method(method, cohort, settings, seed), scheduler
    )
    if save or report or card:
        _write(result, save, report, card)
    if as_json:
        output.print_json(result_summary(result))
        return
    assert result.validated
    trust = statements.trust(result.validated, cohort.labels)
    output.print_lines([statements.headline(result), trust, *vote_lines(result)])
    output.print_lines(result.predictor.lines(cohort.labels))
    output.print_table(statements.answers_table(result.validated, cohort.labels))
    output.print_table(statements.performance_table(statements.performances(result)))
    output.print_notes([statements.basis(result.cohort.outcomes), *result.notes])


def _write(result: "Result", save: Path | None, report: Path | None, card: Path | None) -> None:
    from medsel_core.render.card import card as make_card
    from medsel_core.render.reports.model import model_report
    from medsel_core.scoring.frozen import freeze
    from medsel_core.storage.files import write_new
    from medsel_core.storage.model_file import model_bytes

    if save:
        write_new(save, model_bytes(freeze(result)))
    if report:
        write_new(report, model_report(result))
    if card:
        write_new(card, make_card(freeze(result)))
