"""`medsel run`."""

from typing import Annotated

from typer import Argument

from medsel_core.analysis.catalogue import METHODS, find_method
from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Changes, Json, Preset, RoleOptions, Seed, with_groups

MethodName = Annotated[str, Argument(metavar="METHOD", help=", ".join(METHODS))]


@with_groups
def run(
    name: MethodName,
    source: FileOptions,
    roles: RoleOptions,
    changes: Changes = None,
    preset: Preset = "recommended",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fit and validate one method."""
    from medsel_core.analysis import statements
    from medsel_core.analysis.result import run as run_method
    from medsel_core.cli import output
    from medsel_core.export.summary import result_summary
    from medsel_core.settings import assignments, resolve

    method = find_method(name)
    settings = resolve(method.estimator, assignments(changes or []), preset)
    cohort = roles.cohort(source.table())
    result = output.with_progress("Fitting and validating", lambda: run_method(method, cohort, settings, seed))
    if as_json:
        output.print_json(result_summary(result))
        return
    assert result.validated
    output.print_lines([statements.headline(result), statements.trust(result.validated, cohort.labels)])
    output.print_lines(result.predictor.lines(cohort.labels))
    output.print_table(statements.answers_table(result.validated, cohort.labels))
    output.print_table(statements.performance_table(statements.performances(result)))
    output.print_notes([statements.basis(result.cohort.outcomes), *result.notes])
