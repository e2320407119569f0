"""How a panel's worth grows with its size."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.panel.combinations import best_combinations, cumulative_rates
from medsel_core.methods.panel.discriminant import Discriminants
from medsel_core.progress import each
from medsel_core.validation.crossvalidation import FOLDS, REPEATS
from medsel_core.validation.folds import Split, inner_folds, patient_folds

_LONGEST_CURVE = 15


@dataclass(frozen=True, eq=False)
class CumulativeCurve:
    markers: list[str]  # in order of their t-test
    apparent: Floats  # sizes by (ill, well)
    validated: Floats | None  # with the order found afresh in each fold


def cumulative_curve(cohort: Cohort, clip: float, shrinkage: float, seed: int = 0) -> CumulativeCurve:
    sample = cohort.sample
    fitted = Discriminants(sample, clip, shrinkage)
    apparent = cumulative_rates(fitted, sample, _LONGEST_CURVE)

    def held_out(split: Split) -> Floats:
        return cumulative_rates(
            Discriminants(sample.take(split[0]), clip, shrinkage), sample.take(split[1]), len(apparent)
        )

    splits = [s for s in patient_folds(cohort.outcomes, FOLDS, REPEATS, seed) if cohort.outcomes.take(s[1]).has_both]
    validated = None if cohort.too_few else np.mean(each(held_out, splits), axis=0)
    return CumulativeCurve([sample.features[j].name for j in fitted.markers[: len(apparent)]], apparent, validated)


def best_panels(
    cohort: Cohort, clip: float, shrinkage: float, candidates: int, seed: int = 0
) -> list[tuple[list[str], float]]:
    """The three best combinations of each size, among the `candidates` best markers, each with its search AUC."""
    sample = cohort.sample
    markers = Discriminants(sample, clip, shrinkage).markers[:candidates]
    splits = inner_folds(cohort.outcomes, FOLDS, seed)
    best = best_combinations(sample, markers, splits, clip, shrinkage, most=candidates, keep=3)
    return [([sample.features[markers[i]].name for i in found.subset], found.merit) for found in best]
