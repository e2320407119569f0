"""The lesson on censoring: three ways to count patients who were lost, beside a truth that is known."""

from dataclasses import dataclass

import numpy as np

from medsel_core.data.examples import heart_failure
from medsel_core.outcomes.timed import Timed
from medsel_core.views.blocks import Block
from medsel_core.views.theme import APPARENT, VALIDATED
from medsel_core.views.timed import curves
from medsel_core.wording import percent

_HORIZON, _STUDY = 60, 96  # months


@dataclass(frozen=True)
class Censoring:
    answer: str
    risks: dict[str, float]
    blocks: list[Block]


def censoring_lesson(lost_yearly: float) -> Censoring:
    """`lost_yearly` is in percent."""
    death = heart_failure.patients()[1]
    with np.errstate(divide="ignore"):
        leaving = 12 * np.random.default_rng(0).exponential(size=len(death)) / abs(np.log1p(-lost_yearly / 100))
    last_contact = np.minimum(leaving, _STUDY)
    seen = Timed.by(_HORIZON, np.minimum(death, last_contact), death <= last_contact, unit="months")
    whole = Timed.by(_HORIZON, np.minimum(death, _STUDY), death <= _STUDY, unit="months")
    risks = {
        "The truth": whole.prevalence,
        "The lost counted as alive": seen.cases / seen.patients,
        "The lost left out": seen.cases / (seen.cases + seen.controls),
        "Kaplan-Meier": seen.prevalence,
    }
    truth, as_alive, left_out, weighted = map(percent, risks.values())
    answer = (
        f"The true five-year risk is {truth}. With {seen.lost:,} of {seen.patients:,} patients lost, counting them as "
        f"alive gives {as_alive}, leaving them out {left_out}, and Kaplan-Meier {weighted}."
    )
    groups = [
        curves.Group("Had nobody been lost", APPARENT, whole),
        curves.Group("As followed", VALIDATED, seen),
    ]
    return Censoring(answer, risks, curves.curve_blocks(groups, seen, "Risk of death", "Bands hold 95% intervals."))
