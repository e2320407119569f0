"""One figure from several centres, by random effects (Debray and colleagues, 2017)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, stdtrit

from medsel_core.arrays import Floats
from medsel_core.stats.estimate import Z95, Estimate

FEWEST_TO_PREDICT = 4


@dataclass(frozen=True)
class Pooled:
    mean: Estimate
    new_centre: Estimate  # the 95% prediction interval


def pooled_auc(areas: Sequence[Estimate]) -> Pooled:
    """On the logit scale. A perfect AUC has no logit, and enters as the middle of its interval."""
    value, low, high = _known(areas)
    errors = np.maximum(value - low, high - value) / Z95  # an interval may be cut off at 0 or 1
    value = np.where((value > 1e-9) & (value < 1 - 1e-9), value, (low + high) / 2)
    return _pooled(logit(value), errors / (value * (1 - value)), expit)


def pooled_ratio(ratios: Sequence[Estimate]) -> Pooled:
    value, low, high = np.log(_known(ratios))
    return _pooled(value, (high - low) / (2 * Z95), np.exp)


def pooled_slope(slopes: Sequence[Estimate]) -> Pooled:
    value, low, high = _known(slopes)
    return _pooled(value, (high - low) / (2 * Z95), np.asarray)


def _known(estimates: Sequence[Estimate]) -> Floats:
    rows = [(each.value, each.low, each.high) for each in estimates if each.value is not None]
    return np.array(rows, dtype=float).reshape(-1, 3).T


def _pooled(values: Floats, errors: Floats, back: Callable[[Floats], Floats]) -> Pooled:
    """Paule and Mandel's variance between centres; Hartung and Knapp's interval, never narrower than the plain one."""
    from statsmodels.stats.meta_analysis import combine_effects

    centres = len(values)
    too_few = Estimate.undefined(f"it takes {FEWEST_TO_PREDICT} centres with a figure")
    if centres < 2:
        return Pooled(Estimate.undefined("it takes 2 centres with a figure"), too_few)
    with np.errstate(divide="ignore", invalid="ignore"):  # where all centres agree exactly
        combined = combine_effects(values, errors**2, method_re="pm", atol=1e-10)
    variance = max(combined.var_hksj_re, combined.var_eff_w_re)

    def interval(variance: float, freedom: int) -> Estimate:
        margin = stdtrit(freedom, 0.975) * np.sqrt(variance)
        return Estimate(*back(combined.mean_effect_re + np.array([0, -margin, margin])).tolist())

    new_centre = interval(variance + combined.tau2, centres - 2) if centres >= FEWEST_TO_PREDICT else too_few
    return Pooled(interval(variance, centres - 1), new_centre)
