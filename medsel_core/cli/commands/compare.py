"""`medsel compare`."""

from typing import Annotated

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, Report, RoleOptions, Scheduler, Seed, with_groups
from medsel_core.workflows.catalogue import MARGIN, METHODS, find_method


@with_groups
def compare(
    source: FileOptions,
    roles: RoleOptions,
    names: Annotated[list[str] | None, Option("--method", metavar="METHOD", help="Only these; repeatable.")] = None,
    published: Annotated[
        list[str] | None, Option(metavar="'CONDITION: POINTS'", help="A line of a published score to beat; repeatable.")
    ] = None,
    terms: Annotated[
        list[str] | None, Option("--term", metavar="COL", help="Also compare the regression of these; repeatable.")
    ] = None,
    margin: Annotated[float, Option(min=0, max=0.5, help="The AUC that a simpler model may give up.")] = MARGIN,
    subgroup: Annotated[str | None, Option(metavar="COL", help="Also give results by this column.")] = None,
    permutations: Annotated[int, Option(min=0, max=9999, help="Test the whole procedure on so many shuffles.")] = 0,
    seed: Seed = 0,
    report: Report = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Compare all methods and logistic regression on the same folds."""
    from medsel_core.cli import output
    from medsel_core.storage.files import check_destinations

    methods = [find_method(name) for name in dict.fromkeys(names or METHODS)]
    check_destinations([report], source.paths)
    cohort = roles.cohort(source.table())

    from medsel_core.render.documents import write_document
    from medsel_core.views.blocks import Note
    from medsel_core.views.compare import statements
    from medsel_core.views.compare.view import comparison_report, comparison_summary, comparison_view
    from medsel_core.workflows import compare as analysis

    if subgroup:
        statements.check_subgroup(cohort, subgroup)
    comparison = output.with_progress(
        "Comparing", lambda: analysis.compare(cohort, methods, seed, published or (), terms or ()), scheduler
    )
    test = None
    if permutations:
        test = output.with_progress("Shuffling", lambda: analysis.permutation_test(comparison, permutations), scheduler)
    if report:
        write_document(report, comparison_report(comparison, margin, subgroup, test))
    if as_json:
        output.print_json(comparison_summary(comparison, margin, subgroup, test))
    else:
        output.print_blocks([*comparison_view(comparison, margin, subgroup, test), *map(Note, cohort.all_notes)])
