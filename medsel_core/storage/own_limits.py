"""Whether the limits that a study set by hand still hold for a run that starts from it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from medsel_core.data.cohort.building import Cohort, build_cohort
from medsel_core.storage.study_file import SavedStudy
from medsel_core.workflows.catalogue import Method
from medsel_core.workflows.result import fit

_NO_LIMITS = dict.fromkeys(("cutoff", "zone_low", "zone_high"))


def own_limits(
    study: SavedStudy, method: Method, cohort: Cohort, settings: Mapping[str, Any], seed: int
) -> dict[str, Any] | None:
    """The settings that hold them. None if this run's score is not the one that they were set on."""
    chosen = study.settings[method.name]
    if not (study.roles and study.roles.positive):
        return None
    then = fit(method, build_cohort(study.table, study.roles), chosen.resolved(method.estimator, {}), study.seed)
    names = tuple(then.model.selected_features_)
    values = next((limits.values for limits in chosen.limits if limits.measurements == names), {})
    if not values:
        return {}
    now = fit(method, cohort, {**settings, **_NO_LIMITS}, seed)
    is_same = np.array_equal(now.apparent.assessment.risk, then.apparent.assessment.risk, equal_nan=True)
    if not is_same or now.cohort.labels != then.cohort.labels:
        return None
    return values | {"marker": names[0]} if "marker" in settings else values
