"""The sections of a single marker."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from medsel_core.data.cohort.building import Cohort, build_cohort
from medsel_core.stats.roc import roc_points
from medsel_core.views.blocks import Block, Choice, Figure, Section, Slow, Table
from medsel_core.views.markers.ranking import comparison_table, ranking_view
from medsel_core.views.model import score
from medsel_core.views.model.figures import overlaid_roc_figure
from medsel_core.wording import two_places
from medsel_core.workflows.markers import RankedMarker, rank_markers
from medsel_core.workflows.result import Result


def sections(result: Result) -> list[Section]:
    def rank() -> tuple[Cohort, list[RankedMarker]]:
        everyone = build_cohort(result.cohort.table, result.cohort.roles)  # with those who lack this marker
        return everyone, rank_markers(everyone)

    def once_ranked(title: str, view: Callable[[Cohort, list[RankedMarker]], Iterable[Block]]) -> Section:
        ranking = Slow("ranking", None, "Ranking", rank, lambda found: view(*found))
        return Section(title, lambda: [ranking], in_terminal=False)

    zone, distributions = score.sections(result, "Cut-off and zone")
    return [zone, once_ranked("All markers", ranking_view), distributions, once_ranked("Compare markers", _compare)]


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
