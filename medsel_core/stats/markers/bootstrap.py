"""Resample whole patients, keeping the size of each outcome group."""

from collections.abc import Iterator

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import raise_if_stopped, report

_CELLS_IN_A_BATCH = 2_000_000


def resampled_patients(outcomes: YesNo, resamples: int, seed: int) -> Iterator[Ints]:
    """Batches of resamples by patients: how often each patient was drawn."""
    rng, n = np.random.default_rng(seed), outcomes.patients
    strata = [np.flatnonzero((outcomes.ill_share > 0.5) == side) for side in (False, True)]
    batch = max(_CELLS_IN_A_BATCH // len(outcomes.ill), 1)
    for start in range(0, resamples, batch):
        raise_if_stopped()
        report(start / resamples)
        size = min(batch, resamples - start)
        drawn = np.hstack([rng.choice(members, (size, len(members))) for members in strata])
        yield np.bincount((drawn + n * np.arange(size)[:, None]).ravel(), minlength=size * n).reshape(size, n)


def roc_band(score: Floats, outcomes: YesNo, resamples: int = 300, seed: int = 0) -> tuple[Floats, Floats, Floats]:
    """False-positive rates, with the pointwise 95% limits of sensitivity at each."""
    from medsel_core.stats.roc import Tally  # loads numba, which resampling alone does not need

    tally, grid, curves = Tally.of(score, outcomes), np.linspace(0, 1, 101), []
    for batch in resampled_patients(outcomes, resamples, seed):
        for draws in batch:
            weights = outcomes.weights * draws[outcomes.patient]
            well, ill = (np.bincount(tally.position, weights * group) for group in (~outcomes.ill, outcomes.ill))
            if well.any() and ill.any():
                sensitivity, specificity = Tally(tally.values, well, ill, tally.position).rates()
                curves.append(np.interp(grid, 1 - specificity[::-1], sensitivity[::-1]))
    low, high = np.quantile(curves, [0.025, 0.975], axis=0)
    return grid, low, high
