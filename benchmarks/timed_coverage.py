"""How often a timed outcome's 95% intervals hold the truth. Each simulated study has 200 patients, 12 normal
predictors and exponential times, of which 40% are censored; with signal, three predictors have log hazard ratios of
0.8, 0.5 and 0.3. The truth is the final model's on 20,000 new patients. A share from 200 studies has a standard error
of 1.5 points."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Row
from benchmarks.timed import HORIZON, SIGNAL, cohort_of, simulated

STUDIES = 200


def _honesty(method: str, slopes: tuple[float, ...]) -> Iterator[Row]:
    from medsel_core.stats.roc import auc
    from medsel_core.stats.survival import concordance, risk_curve
    from medsel_core.validation.over_time import validated_concordance
    from medsel_core.workflows.catalogue import find_method
    from medsel_core.workflows.result import run

    new, held, areas = cohort_of(simulated(10**6, 20_000, slopes), time="time", horizon=HORIZON), [], []
    for seed in range(STUDIES):
        result = run(find_method(method), cohort_of(simulated(seed, 200, slopes), time="time", horizon=HORIZON))
        assert result.validation
        risk, outcomes = result.predictor.assess_sample(new.sample).risk, result.cohort.outcomes
        pairs = (
            (result.validation.performance.auc, auc(risk, new.outcomes)),
            (validated_concordance(result.validation, outcomes), concordance(risk, new.outcomes)),
            (risk_curve(outcomes).by(HORIZON), new.outcomes.prevalence),
        )
        held.append([estimate.low <= truth <= estimate.high for estimate, truth in pairs])
        areas.append(pairs[0][0].value)
    what = f"{method}, {'signal' if slopes else 'no signal'}"
    for figure, share in zip(("AUC", "Harrell's C", "observed risk"), np.mean(held, axis=0), strict=True):
        yield Row(f"{what}: interval of {figure}", f"{share:.1%} of {STUDIES}", "≥ 92%", bool(share >= 0.92))
    if not slopes:
        yield Row(f"{what}: mean AUC", f"{np.mean(areas):.3f}", "0.48 to 0.52", bool(abs(np.mean(areas) - 0.5) < 0.02))


def measure() -> Iterator[Row]:
    for slopes in ((), SIGNAL):
        yield from _honesty("panel", slopes)
