"""The ROC curve and the area under it, with each patient weighing the same."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints, ascending, for_kernel, kernel
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.yes_no import YesNo


@kernel
def _place(scores: Floats, order: Ints, ill: Bools, weights: Floats) -> tuple[Floats, Floats]:
    areas = np.full(len(scores), np.nan)
    placements = np.full(scores.shape, np.nan)
    for m in range(len(scores)):
        score, rows = scores[m], order[m]
        known, all_ill, all_well = 0, 0.0, 0.0
        for i in range(len(score)):
            if not np.isnan(score[i]):
                known += 1
                all_ill += weights[i] * ill[i]
                all_well += weights[i] * (not ill[i])
        if all_ill == 0 or all_well == 0:
            continue
        start, ill_below, well_below, area = 0, 0.0, 0.0, 0.0
        while start < known:
            end, ill_tied, well_tied = start, 0.0, 0.0
            while end < known and score[rows[end]] == score[rows[start]]:
                ill_tied += weights[rows[end]] * ill[rows[end]]
                well_tied += weights[rows[end]] * (not ill[rows[end]])
                end += 1
            of_case = (well_below + well_tied / 2) / all_well
            of_control = 1 - (ill_below + ill_tied / 2) / all_ill
            for k in range(start, end):
                placements[m, rows[k]] = of_case if ill[rows[k]] else of_control
            area += ill_tied * of_case
            start, ill_below, well_below = end, ill_below + ill_tied, well_below + well_tied
        areas[m] = min(area / all_ill, 1.0)
    return areas, placements


def areas_and_placements(scores: Floats, outcomes: YesNo) -> tuple[Floats, Floats]:
    """For each row of `scores`: its AUC, and for each patient row the share of the other group ranked rightly.

    Gaps are passed over. A score that one group lacks altogether has an AUC of NaN.
    """
    scores = for_kernel(np.atleast_2d(scores))
    return _place(scores, ascending(scores), outcomes.ill, outcomes.weights)


def auc(score: Floats, outcomes: YesNo) -> float:
    return float(areas_and_placements(score, outcomes)[0][0])


def mean_auc(risk: Floats, outcomes: Outcome) -> float:
    """The figure of merit of any outcome: the AUC, averaged over its questions."""
    areas = [auc(*question) for question in outcomes.questions(risk) if question[1].has_both]
    return float(np.mean(areas)) if areas else np.nan


@dataclass(frozen=True, eq=False)
class Tally:
    """Patients of each group at each distinct value, ascending."""

    values: Floats
    well: Floats
    ill: Floats
    position: Ints  # of each row's value

    @classmethod
    def of(cls, score: Floats, outcomes: YesNo) -> Tally:
        values, position = np.unique(score, return_inverse=True)
        well, ill = (np.bincount(position, outcomes.weights * group) for group in (~outcomes.ill, outcomes.ill))
        return cls(for_kernel(values), well, ill, position)

    def rates(self) -> tuple[Floats, Floats]:
        """Sensitivity and specificity with the cut just below each value, and last above them all."""
        ill_below, well_below = (np.append(0, np.cumsum(group)) for group in (self.ill, self.well))
        return 1 - ill_below / ill_below[-1], well_below / well_below[-1]


def roc_points(score: Floats, outcomes: YesNo) -> tuple[Floats, Floats]:
    """False-positive and true-positive rates, both rising, in the rows that have a score."""
    known = ~np.isnan(score)
    sensitivity, specificity = Tally.of(score[known], outcomes.weighed(known)).rates()
    return 1 - specificity[::-1], sensitivity[::-1]
