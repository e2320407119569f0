"""`medsel frontier`."""

from typing import Annotated

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, Report, RoleOptions, Scheduler, Seed, with_groups

Costs = Annotated[
    list[str] | None, Option("--cost", metavar="COL=N", help="What a measurement costs; the others cost 1. Repeatable.")
]


@with_groups
def frontier(
    source: FileOptions,
    roles: RoleOptions,
    costs: Costs = None,
    seed: Seed = 0,
    report: Report = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Show what a points score gains from each further measurement, or for its cost."""
    from medsel_core.cli import output
    from medsel_core.render.documents import write_document
    from medsel_core.storage.files import check_destinations
    from medsel_core.views.blocks import Note
    from medsel_core.views.points.frontier import frontier_report, frontier_summary, frontier_view
    from medsel_core.workflows.frontier.steps import frontier as find_frontier

    check_destinations([report], source.paths)
    cohort = roles.cohort(source.table())
    found = output.with_progress("Validating each step", lambda: find_frontier(cohort, costs or (), seed), scheduler)
    if report:
        write_document(report, frontier_report(found))
    if as_json:
        output.print_json(frontier_summary(found))
    else:
        output.print_blocks([*frontier_view(found), *map(Note, cohort.all_notes)])
