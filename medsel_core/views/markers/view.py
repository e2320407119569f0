"""The sections of a single marker."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from medsel_core.data.cohort.building import Cohort, build_cohort
from medsel_core.stats.roc import roc_points
from medsel_core.views.blocks import Block, Choice, Figure, Note, Section, Slow, Table
from medsel_core.views.markers.ranking import comparison_table, ranking_view
from medsel_core.views.model import score
from medsel_core.views.model.figures import overlaid_roc_figure
from medsel_core.wording import two_places
from medsel_core.workflows.markers import RankedMarker, rank_markers
from medsel_core.workflows.result import Result


def sections(result: Result) -> list[Section]:
    def rank() -> tuple[Cohort, list[RankedMarker]]:
        everyone = build_cohort(result.cohort.table, result.cohort.roles)  # with those who lack this marker
        return everyone, [_unnamed(line, everyone) for line in rank_markers(everyone)]

    def once_ranked(title: str, view: Callable[[Cohort, list[RankedMarker]], Iterable[Block]]) -> Section:
        ranking = Slow("ranking", None, "Ranking", rank, lambda found: view(*found))
        return Section(title, lambda: [ranking], in_terminal=False)

    zone, distributions = score.sections(result, "Cut-off and zone")
    return [
        zone,
        once_ranked("All markers", partial(_all, result)),
        distributions,
        once_ranked("Compare markers", _compare),
    ]


def _unnamed(line: RankedMarker, cohort: Cohort) -> RankedMarker:
    """The levels of a column that the user put back may name patients."""
    if line.level is None or cohort.table.kinds[line.name] == "category":
        return line
    return replace(line, level="one of its values")


def _all(result: Result, cohort: Cohort, ranked: list[RankedMarker]) -> Iterator[Block]:
    (picked,) = result.model.selected_features_
    if result.settings["marker"] is None and ranked and ranked[0].name != picked:
        yield Note(
            f"{picked} was picked although {ranked[0].name} heads this list. The pick also counts the patients who "
            "lack a marker, and prefers a number that is nearly as good to a category, which has no cut-off to offer."
        )
    yield from ranking_view(cohort, ranked)


def _compare(cohort: Cohort, ranked: list[RankedMarker]) -> list[Block]:
    by_name = {line.name: line for line in ranked}

    def compared(names: list[str]) -> Iterator[Block]:
        chosen = [by_name[name] for name in names]
        curves = {
            f"{line.name}: AUC {two_places(line.marker.auc)}": roc_points(
                line.marker.oriented(cohort.sample), cohort.outcomes
            )
            for line in chosen
        }
        yield Figure("ROC curves of the markers", partial(overlaid_roc_figure, curves))
        if len(chosen) > 1:
            about = "These are apparent. No difference shown does not mean that two markers are equal."
            yield Table("Paired DeLong tests", comparison_table(cohort, chosen), about)

    return [Choice("compared", "Markers", list(by_name)[:3], list(by_name), compared, most=6)]
