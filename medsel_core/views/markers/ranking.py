"""Single markers, ranked. This stands apart so that `medsel markers` need not import scikit-learn."""

from itertools import combinations
from typing import Any

import pandas as pd

from medsel_core.data.cohort.building import Cohort
from medsel_core.stats.delong import paired_test
from medsel_core.stats.estimate import flattened
from medsel_core.views.blocks import Block, Caution, Table
from medsel_core.views.prepare.flow import flow_summary
from medsel_core.wording import exact, p_value, percent, two_places, with_sign
from medsel_core.workflows.markers import RankedMarker

_MOST_CAUTIONS = 5
RANKING_IS_APPARENT = (
    "These are apparent figures: direction and cut-off come from the same patients, and the top of a long list is "
    "partly luck. V is the share of each group classed rightly at X_cr; V_ave is the mean of Se, Sp, PPV and NPV."
)


def ranking_view(cohort: Cohort, ranked: list[RankedMarker]) -> list[Block]:
    cautions = ranking_notes(cohort, ranked)
    if len(cautions) > _MOST_CAUTIONS:
        cautions[_MOST_CAUTIONS:] = [" ".join(cautions[_MOST_CAUTIONS:])]
    return [Table("All markers", ranking_table(ranked), RANKING_IS_APPARENT), *map(Caution, cautions)]


def ranking_notes(cohort: Cohort, ranked: list[RankedMarker]) -> list[str]:
    names = {line.name for line in ranked}
    notes = [f"{name} is not ranked: one outcome group has no value." for name in cohort.X if name not in names]
    notes += [
        f"{line.name} separates the groups perfectly; check that it did not help to define the outcome."
        for line in ranked
        if line.marker.auc > 1 - 1e-9
    ]
    return [*notes, cohort.too_few] if cohort.too_few else notes


def ranking_table(ranked: list[RankedMarker]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Marker": line.name,
            "Worse when": line.worse_when,
            "Patients": line.n,
            "AUC (95% interval)": line.auc.text(two_places),
            "p (Holm)": p_value(line.p_holm),
            "X_cr": "–" if line.x_cr is None else exact(line.x_cr),
            "V": "–" if line.v is None else percent(line.v),
            "V_ave": "–" if line.v_ave is None else percent(line.v_ave),
        }
        for line in ranked
    )


def comparison_table(cohort: Cohort, chosen: list[RankedMarker]) -> pd.DataFrame:
    """The paired DeLong test for every pair."""
    rows = []
    for first, second in combinations(chosen, 2):
        test = paired_test(first.marker.oriented(cohort.sample), second.marker.oriented(cohort.sample), cohort.outcomes)
        better = first if (test.difference.value or 0) > 0 else second
        rows.append(
            {
                "Pair": f"{first.name} against {second.name}",
                "Patients": test.patients,
                "Difference in AUC": test.difference.text(with_sign),
                "p (unadjusted)": "–" if test.p is None else p_value(test.p),
                "Reading": f"{better.name} is better"
                if test.p is not None and test.p < 0.05
                else "no difference shown",
            }
        )
    return pd.DataFrame(rows)


def ranking_summary(cohort: Cohort, ranked: list[RankedMarker]) -> dict[str, Any]:
    notes = [*cohort.all_notes, *ranking_notes(cohort, ranked), RANKING_IS_APPARENT]
    markers = list(map(marker_summary, ranked))
    return {"patients": cohort.outcomes.patients, "markers": markers, "notes": notes, **flow_summary(cohort.flow)}


def marker_summary(line: RankedMarker) -> dict[str, Any]:
    names = ("name", "level", "n", "direction", "p", "p_holm", "x_cr", "v", "v_ave")
    return {name: getattr(line, name) for name in names} | flattened(auc=line.auc)
