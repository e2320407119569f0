"""`medsel sweep`."""

from typing import Annotated

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, MethodName, Report, RoleOptions, Scheduler, Seed, SettingOptions, with_groups
from medsel_core.workflows.catalogue import find_method


@with_groups
def sweep(
    name: MethodName,
    source: FileOptions,
    roles: RoleOptions,
    vary: Annotated[list[str], Option(metavar="NAME=A,B,C", help="A setting and its values; once or twice.")],
    given: SettingOptions,
    seeds: Annotated[int, Option(min=1, help="How many seeds each value is run with.")] = 3,
    shuffled: Annotated[bool, Option(help="Also run with the outcomes shuffled.")] = True,
    seed: Seed = 0,
    report: Report = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Vary one or two settings over values and seeds, on fixed folds."""
    from medsel_core.cli import output
    from medsel_core.render.documents import write_document
    from medsel_core.settings import assignments, split_list
    from medsel_core.storage.files import check_destinations
    from medsel_core.views.blocks import Note
    from medsel_core.views.sweep.view import sweep_report, sweep_summary, sweep_view
    from medsel_core.workflows.sweep import sweep as run_sweep

    method = find_method(name)
    settings, values = given.of(method.estimator), {key: split_list(text) for key, text in assignments(vary).items()}
    check_destinations([report], source.paths)
    cohort = roles.cohort(source.table())
    swept = output.with_progress(
        "Sweeping", lambda: run_sweep(method, cohort, values, settings, seeds, seed, shuffled), scheduler
    )
    if report:
        write_document(report, sweep_report(swept))
    if as_json:
        output.print_json(sweep_summary(swept))
    else:
        output.print_blocks([*sweep_view(swept), *map(Note, cohort.all_notes)])
