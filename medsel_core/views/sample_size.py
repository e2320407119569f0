"""Riley's criteria: for the study in hand, and for planning one."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.sample_size import CAUTIOUS_SHARE, SampleSize, sample_size
from medsel_core.views.blocks import Block, Lead, Table
from medsel_core.wording import number, percent, plural

if TYPE_CHECKING:
    from medsel_core.data.cohort.building import Cohort


def enough_patients(cohort: Cohort, parameters: int | None = None) -> str:
    """By default every candidate counts, as it does in a search. Of several classes, the rarest sets the size."""
    if parameters is None:
        parameters = sum(1 if each.has_order else max(len(each.levels or ()) - 1, 1) for each in cohort.sample.features)
    outcomes = cohort.outcomes
    share = outcomes.prevalence if isinstance(outcomes, YesNo) else min(outcomes.counts) / outcomes.patients
    needed = sample_size(parameters, min(max(share, 1e-4), 1 - 1e-4))
    text = (
        f"By Riley's criteria, a model of modest strength from {plural(parameters, 'candidate parameter')} needs "
        f"{plural(needed.patients, 'patient')}; this study has {outcomes.patients:,}"
    )
    if outcomes.patients >= needed.patients:
        return f"{text}, which is enough."
    bearable = needed.parameters_for(outcomes.patients)
    if outcomes.patients < needed.for_overall_risk or not bearable:
        return f"{text}, too few even to fix the overall risk well. Take any model as a first draft."
    return f"{text}, enough for {bearable:,}. Leave out unlikely candidates beforehand, or expect an unsteady model."


def sample_size_view(size: SampleSize, is_assumed: bool) -> list[Block]:
    criteria = {
        "Little overfitting: slopes need shrinking by at most 10%": size.for_shrinkage,
        "Little optimism: Nagelkerke's R² is at most 0.05 too high": size.for_optimism,
        "The overall risk is known to within 5 percentage points": size.for_overall_risk,
    }
    source = f"{percent(CAUTIOUS_SHARE)} of the highest possible, as none was given" if is_assumed else "as given"
    return [
        Lead(
            f"A model from {plural(size.parameters, 'candidate parameter')} needs at least "
            f"{plural(size.patients, 'patient')}, about {size.events:,} of them with the outcome."
        ),
        Table(
            "Riley's criteria",
            pd.DataFrame({"Criterion": criteria.keys(), "Patients": map("{:,}".format, criteria.values())}),
            f"The largest counts (Riley and colleagues, BMJ 2020;368:m441). The Cox-Snell R² is {number(size.r2)}, "
            f"{source}.",
        ),
    ]


def sample_size_summary(size: SampleSize) -> dict[str, Any]:
    return {"patients": size.patients, "events": size.events, **vars(size)}
