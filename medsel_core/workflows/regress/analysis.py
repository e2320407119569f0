"""All that a plan asks for."""

from dataclasses import dataclass

from medsel_core.data.cohort.building import Cohort
from medsel_core.progress import step
from medsel_core.workflows.regress.added import Added, added_values
from medsel_core.workflows.regress.contrasts import with_reference_class_first
from medsel_core.workflows.regress.plan import Plan
from medsel_core.workflows.regress.ranking import Ranked, rank_by_added_value
from medsel_core.workflows.regress.ratios import Ratios, ratios
from medsel_core.workflows.regress.subgroups import Subgroups, subgroups


@dataclass(frozen=True, eq=False)
class Regression:
    ratios: Ratios
    added: list[Added]
    subgroups: list[Subgroups]
    ranked: list[Ranked] | None  # None unless it was asked for


def regress(cohort: Cohort, plan: Plan) -> Regression:
    cohort = with_reference_class_first(cohort, plan)
    with step(0, 0.3):
        found = ratios(cohort, plan)
    with step(0.3, 0.7):
        added = added_values(cohort, plan)
    with step(0.7, 1):
        ranked = rank_by_added_value(cohort, plan) if plan.rank else None
    return Regression(found, added, subgroups(cohort, plan), ranked)
