"""The baseline table: each predictor described by outcome group."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.data.cohort.building import Cohort
from medsel_core.data.design import weighted_quantiles
from medsel_core.data.sample import Sample
from medsel_core.outcomes.outcome import UNKNOWN
from medsel_core.wording import number, percent


def baseline_table(cohort: Cohort) -> pd.DataFrame:
    """Median (quartiles) for a number, patients (share) for a level. Each patient of a group weighs the same."""
    sample, truth = cohort.sample, cohort.outcomes.truth
    gaps = np.isnan(sample.values).sum(axis=0)
    rows = [
        (feature.name if level is None else f"{feature.name}: {level}", int(gaps[j]))
        for j, feature in enumerate(sample.features)
        for level in (feature.levels if feature.levels is not None else [None])
    ]
    groups = {}
    for label, answer in ((cohort.labels.ill, 1), (cohort.labels.well, 0), ("censored before then", UNKNOWN)):
        members = truth == answer
        if not members.any():
            continue
        group = cohort.outcomes.take(members)
        weighted = f"; {members.sum():,} rows, weighted by patient" if group.is_repeated else ""
        groups[f"{label} (n = {group.patients:,}{weighted})"] = _describe(
            sample, sample.values[members], group.who.shares
        )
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
        cells += _shares(patients) if known.any() else ["not measured"] * len(patients)
    return cells


def _shares(patients: Floats) -> list[str]:
    """A patient whose rows differ is shared between levels, and then there is no count to give."""
    shares = [percent(n / patients.sum()) for n in patients]
    if not np.allclose(patients, patients.round()):
        return shares
    return [f"{n:,.0f} ({share})" for n, share in zip(patients, shares, strict=True)]
