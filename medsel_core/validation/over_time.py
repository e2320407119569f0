"""Held-out figures that use the whole of the follow-up."""

from typing import Any

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.outcomes.timed import EVENT, FEWEST_AT_HORIZON, Timed
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.roc import mean_auc
from medsel_core.stats.survival import concordance
from medsel_core.validation.crossvalidation import FOLDS, Validation, corrected_mean, validated_auc
from medsel_core.wording import significant

_TIMES = 8
_FEWEST_EVENTS = 10


def validated_concordance(validation: Validation[Any], outcomes: Timed) -> Estimate:
    """Each fold has its own model, so patients are ranked only within a fold."""
    mean = corrected_mean(np.array([concordance(f.assessment.risk, outcomes.take(f.test)) for f in validation.folds]))
    return Estimate(mean.value, max(mean.low or 0, 0.0), min(mean.high or 1, 1.0))


def middling_answers(validation: Validation[Any]) -> Ints:
    """One held-out answer for each row, so that groups hold real patients: those of the repeat with the median AUC."""
    areas = np.nanmean(validation.aucs.reshape(-1, FOLDS), axis=1)
    return validation.performance.assessment.verdict[np.argsort(areas)[(len(areas) - 1) // 2]]


def telling_times(outcomes: Timed) -> Floats:
    """The horizon, and times with enough events before them and enough patients after."""
    events = np.sort(outcomes.time[outcomes.event == EVENT])
    events = events[max(_FEWEST_EVENTS - 1, len(events) // 10) :]
    spread = np.linspace(events[0], events[-1], _TIMES) if len(events) else ()
    times = {significant(time, 2) for time in spread if not np.isclose(time, outcomes.horizon, rtol=0.1)}
    usable = (time for time in times if _has_enough(outcomes.at(time)))
    return np.unique([outcomes.horizon, *usable])


def _has_enough(outcomes: Timed) -> bool:
    return outcomes.reaching >= FEWEST_AT_HORIZON and outcomes.cases >= _FEWEST_EVENTS // 2 and not outcomes.cautions


def auc_over_time(validation: Validation[Any], outcomes: Timed) -> dict[float, Estimate]:
    """How well the held-out risks, which were made for the horizon, tell who has the event by other times."""

    def at(time: float) -> Estimate:
        then = outcomes.at(time)
        return validated_auc(
            np.array([mean_auc(f.assessment.risk, then.weighed(f.test)) for f in validation.folds]), then
        )

    return {time: at(time) for time in telling_times(outcomes).tolist()}
