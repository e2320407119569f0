"""`medsel markers`."""

from typing import Annotated, Literal

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, RoleOptions, with_groups

Direction = Annotated[Literal["auto", "higher", "lower"], Option(help="Fix which end of every number is worse.")]


@with_groups
def markers(source: FileOptions, roles: RoleOptions, direction: Direction = "auto", as_json: Json = False) -> None:
    """Rank single markers."""
    cohort = roles.cohort(source.table())

    from medsel_core.cli import output
    from medsel_core.views.markers.summary import marker_summary
    from medsel_core.workflows.markers import RANKING_IS_APPARENT, rank_markers, ranking_notes, ranking_table

    ranked = output.with_progress("Ranking", lambda: rank_markers(cohort, direction))
    notes = [*cohort.all_notes, *ranking_notes(cohort, ranked), RANKING_IS_APPARENT]
    if as_json:
        output.print_json(
            {"patients": cohort.outcomes.patients, "markers": list(map(marker_summary, ranked)), "notes": notes}
        )
        return
    output.print_table(ranking_table(ranked))
    output.print_notes(notes)
