"""`medsel markers`."""

from typing import Annotated, Any, Literal

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, RoleOptions, with_groups

Direction = Annotated[Literal["auto", "higher", "lower"], Option(help="Fix which end of every number is worse.")]


@with_groups
def markers(source: FileOptions, roles: RoleOptions, direction: Direction = "auto", as_json: Json = False) -> None:
    """Rank single markers."""
    cohort = roles.cohort(source.table())

    from medsel_core.cli import output
    from medsel_core.views.blocks import Note
    from medsel_core.views.classes.markers import class_ranking_summary, class_ranking_view
    from medsel_core.views.markers.ranking import ranking_summary, ranking_view
    from medsel_core.workflows.class_markers import rank_for_classes
    from medsel_core.workflows.markers import rank_markers

    ways: Any = rank_markers, ranking_summary, ranking_view
    if cohort.outcomes.classes > 2:
        ways = rank_for_classes, class_ranking_summary, class_ranking_view
    rank, summary, view = ways
    ranked = output.with_progress("Ranking", lambda: rank(cohort, direction))
    if as_json:
        output.print_json(summary(cohort, ranked))
    else:
        output.print_blocks([*view(cohort, ranked), *map(Note, cohort.all_notes)])
