"""The baseline table: each predictor described by outcome group."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.data.cohort.building import Cohort
from medsel_core.data.design import weighted_quantiles
from medsel_core.data.sample import Sample
from medsel_core.wording import count, number, percent


def baseline_table(cohort: Cohort) -> pd.DataFrame:
    """Median (quartiles) for a number, patients (share) for a level. Each patient weighs the same."""
    sample, ill, weights = cohort.sample, cohort.outcomes.ill, cohort.outcomes.weights
    gaps = np.isnan(sample.values).sum(axis=0)
    rows = [
        (feature.name if level is None else f"{feature.name}: {level}", int(gaps[j]))
        for j, feature in enumerate(sample.features)
        for level in (feature.levels if feature.levels is not None else [None])
    ]
    groups = {
        f"{label} (n = {count(weights[members].sum())})": _describe(sample, sample.values[members], weights[members])
        for label, members in ((cohort.labels.ill, ill), (cohort.labels.well, ~ill))
    }
    return pd.DataFrame({"Measurement": [name for name, _ in rows], **groups, "Rows missing": [n for _, n in rows]})


def _describe(sample: Sample, values: Floats, weights: Floats) -> list[str]:
    if np.ptp(weights) == 0 and not np.isnan(values).all(axis=0).any():
        quartiles = (np.nanquantile if np.isnan(values).any() else np.quantile)(values, [0.5, 0.25, 0.75], axis=0)
    else:
        quartiles = weighted_quantiles(values, weights, [0.5, 0.25, 0.75])
    cells = []
    for j, feature in enumerate(sample.features):
        if feature.levels is None:
            median, low, high = (number(value, 4) for value in quartiles[:, j])
            cells.append("not measured" if np.isnan(quartiles[0, j]) else f"{median} ({low} to {high})")
            continue
        known = ~np.isnan(values[:, j])
        patients = np.bincount(values[known, j].astype(int), weights[known], minlength=len(feature.levels))
        cells += [f"{count(n)} ({percent(n / patients.sum())})" if known.any() else "not measured" for n in patients]
    return cells
