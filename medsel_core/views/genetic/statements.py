"""What a genetic search found, what its factors do, and what leaving out the others cost."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.data.cohort.building import Cohort
from medsel_core.data.design import weighted_quantiles
from medsel_core.data.features import Feature
from medsel_core.search.genetic import Trace, Tried
from medsel_core.wording import plural, two_places, with_sign
from medsel_core.workflows.result import Result, fit, validate

_NETWORK_SETTINGS = ("hidden_units", "weight_decay", "epochs", "clip")
_MOST_ROWS, _STEPS = 500, 25
_ENDINGS = {
    "generations": "ran all of its {}",
    "target": "reached the target fitness after {}",
    "convergence": "converged after {}",
    "stopped": "was stopped after {}",
    None: "has run {}",
}


def trace_of(result: Result) -> Trace | None:
    """None where the factors were picked by hand, or several classes had a search each."""
    return getattr(result.model, "trace_", None)


def names_of(tried: Tried, cohort: Cohort) -> tuple[str, ...]:
    return tuple(cohort.sample.features[j].name for j in tried.subset)


def course(trace: Trace) -> str:
    ending = _ENDINGS[trace.ending].format(plural(len(trace.generations) - 1, "generation"))
    return f"The search {ending}, and tried {plural(len(trace.errors), 'list')} of factors."


def front_table(trace: Trace, cohort: Cohort) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Factors": len(tried.subset),
            "Search error (optimistic)": f"{tried.error:.4f}",
            "Fitness": f"{trace.fitness_of(tried):.3f}" + (" (best)" if tried == trace.best else ""),
            "Which": ", ".join(names_of(tried, cohort)),
        }
        for tried in trace.front
    )


@dataclass(frozen=True, eq=False)
class Effect:
    """The mean risk if every patient had each of these values, and kept their other factors (partial dependence)."""

    feature: Feature
    values: Floats  # for a category, positions among its levels
    risks: Floats


def effects(result: Result) -> list[Effect]:
    """The factor that moves the risk most comes first."""
    predictor, sample = result.predictor, result.cohort.sample
    values, weights = sample.values_for(predictor.features), sample.outcomes.weights
    # The thinly peopled ends of a range are left out, as the network only guesses there.
    lows, highs = np.nan_to_num(weighted_quantiles(values, weights, [0.02, 0.98]))
    rows = np.random.default_rng(result.seed).permutation(len(values))[:_MOST_ROWS]
    found = []
    for j, feature in enumerate(predictor.features):
        grid = np.unique(values[~np.isnan(values[:, j]), j])
        if feature.levels is None and len(grid) > _STEPS:
            low, high = (lows[j], highs[j]) if lows[j] < highs[j] else (grid[0], grid[-1])
            grid = np.linspace(low, high, _STEPS)
        if len(grid):
            altered = np.tile(values[rows], (len(grid), 1))
            altered[:, j] = np.repeat(grid, len(rows))
            risks = predictor.assess(altered).risk.reshape(len(grid), -1)
            found.append(Effect(feature, grid, np.average(risks, axis=1, weights=weights[rows])))
    return sorted(found, key=lambda effect: -np.ptp(effect.risks))


def all_factors_settings(result: Result) -> dict[str, Any]:
    return {name: result.settings[name] for name in _NETWORK_SETTINGS} | {"factors": tuple(result.cohort.X)}


def with_all_factors(result: Result) -> Result:
    """The same kind of network with no selection, validated on the same folds."""
    return validate(fit(result.method, result.cohort, all_factors_settings(result), result.seed))


def against_all_factors(result: Result, full: Result) -> str:
    """Both results are validated."""
    assert result.validation and full.validation
    gain = result.validation.less(full.validation)
    assert gain.low is not None and gain.high is not None
    verdict = "Neither is shown to be better, which does not show that they are equal."
    if gain.low > 0 or gain.high < 0:
        verdict = "The shorter list does better." if gain.low > 0 else "The shorter list costs some accuracy."
    if result.set_by_hand:
        verdict = "A list picked by hand has an unfair start, so this does not show which is better."
    few, every = (two_places(each.performance.auc.value or 0) for each in (result.validation, full.validation))
    return (
        f"On the same held-out patients the AUC is {few} with the chosen factors and {every} with all "
        f"{len(result.cohort.X.columns):,}: a difference of {gain.text(with_sign)}. {verdict}"
    )
