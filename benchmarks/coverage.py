"""How often the validated AUC's 95% interval holds the final model's true AUC, found on 20,000 new patients.
Each simulated study has 30 normal predictors, and half of its patients are ill. With signal, five predictors are
shifted by 1.0, 0.8, 0.6, 0.4 and 0.2 SD. A share from 150 studies has a standard error of 2 points."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.harness import Row

STUDIES = {"cutoff": 300, "panel": 300, "points": 150, "rules": 150, "genetic": 150, "neurofuzzy": 150, "logistic": 150}


def _study(method: str, patients: int, shifts: tuple[float, ...], seed: int) -> tuple[bool, float]:
    from joblib import parallel_config

    from medsel_core.data.sample import Sample
    from medsel_core.outcomes.yes_no import YesNo
    from medsel_core.stats.roc import auc
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.result import run
    from tests.cohorts import cohort_of, planted

    with parallel_config(backend="sequential"):
        result = run(METHODS[method], cohort_of(*planted(seed, patients, 30 - len(shifts), shifts)))
    X, y = planted(10**6 + seed, 20_000, 30 - len(shifts), shifts)
    truth = auc(result.predictor.assess_sample(Sample.of(X, YesNo.of(y))).risk, YesNo.of(y))
    interval = result.validated.auc
    return interval.low <= truth <= interval.high, interval.high - interval.low


def measure() -> Iterator[Row]:
    from joblib import Parallel, delayed

    for method, patients, shifts in product(STUDIES, (60, 150), ((), (1.0, 0.8, 0.6, 0.4, 0.2))):
        studies = Parallel(-1)(delayed(_study)(method, patients, shifts, seed) for seed in range(STUDIES[method]))
        held, width = np.mean(studies, axis=0)
        what = f"{method}, {patients} patients, {'signal' if shifts else 'no signal'}"
        yield Row(what, f"{held:.1%} of {len(studies)}; mean width {width:.2f}", "≥ 92%", bool(held >= 0.92))
