"""Timed outcomes. Each simulated study has 200 patients, 12 normal predictors and exponential times, of which 40% are
censored; with signal, three predictors have log hazard ratios of 0.8, 0.5 and 0.3. The truth is the final model's on
20,000 new patients. A share from 200 studies has a standard error of 1.5 points. Times are CPU times; the yes/no
outcome is the event at any time, in the same table. The peer refits lifelines' Cox model for every candidate."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, Row, duration, faster

STUDIES, HORIZON = 200, 0.7
_SIGNAL = (0.8, 0.5, 0.3)


def _patients(seed: int, patients: int, slopes: tuple[float, ...], columns: int = 12) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(patients, columns))
    event, leaving = rng.exponential(np.exp(-x[:, : len(slopes)] @ slopes)), rng.exponential(1.55, patients)
    return pd.DataFrame(x).add_prefix("x").assign(time=np.minimum(event, leaving), event=1 * (event <= leaving))


def _cohort(frame: pd.DataFrame, **roles: Any) -> Any:
    from medsel_core.data.cohort.building import build_cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.reading import from_frame

    return build_cohort(from_frame("simulated", frame), Roles("event", "1", **roles))


def _honesty(method: str, slopes: tuple[float, ...]) -> Iterator[Row]:
    from medsel_core.stats.roc import auc
    from medsel_core.stats.survival import concordance, risk_curve
    from medsel_core.validation.over_time import validated_concordance
    from medsel_core.workflows.catalogue import find_method
    from medsel_core.workflows.result import run

    new, held, areas = _cohort(_patients(10**6, 20_000, slopes), time="time", horizon=HORIZON), [], []
    for seed in range(STUDIES):
        result = run(find_method(method), _cohort(_patients(seed, 200, slopes), time="time", horizon=HORIZON))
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


def _cpu(work: Callable[[], Any], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _beside_yes_or_no() -> Iterator[Row]:
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.result import run
    from medsel_core.workflows.yardsticks import with_own_yardstick

    tables = {
        "1,000 × 30": (_patients(0, 1000, _SIGNAL, 30), HORIZON),
        "pbc": (
            pd.read_csv(SHARED / "outcomes" / "pbc.csv").eval("event = (status == 2) * 1").drop(columns="status"),
            1826,
        ),
    }
    for name, (frame, horizon) in tables.items():
        plain, timed = _cohort(frame), _cohort(frame, time="time", horizon=horizon)
        for method, own in zip(METHODS.values(), with_own_yardstick(METHODS.values(), timed.outcomes), strict=True):
            before, after = _cpu(partial(run, method, plain)), _cpu(partial(run, own, timed))
            measured = f"{duration(after)}; yes/no {duration(before)}: {after / before:.2f}×"
            yield Row(f"{name}: {own.name}, validated", measured, "≤ 1.5×", after <= 1.5 * before)


def _forward_selection() -> Row:
    from lifelines import CoxPHFitter

    from medsel_core.methods.panel.hazards import Hazards
    from medsel_core.search.sequential import forward

    frame, penalty = _patients(0, 1000, _SIGNAL, 30), 5.0
    sample, chosen = _cohort(frame, time="time", horizon=HORIZON).sample, {}

    def ours() -> None:
        fitted = Hazards(sample, clip=0, shrinkage=0, markers=list(range(30)))
        chosen["ours"] = forward(partial(fitted.criterion, penalty=penalty), 30, 10)[-1].subset

    def merit(subset: Any) -> float:
        fitted = CoxPHFitter().fit(frame[[*frame.columns[subset], "time", "event"]], "time", "event")
        return 2 * fitted.log_likelihood_ - penalty * len(subset)

    def theirs() -> None:
        chosen["theirs"] = forward(lambda subsets: np.array([*map(merit, subsets)]), 30, 10)[-1].subset

    row = faster("Forward selection, 1,000 × 30, with the same choice", _cpu(ours), "lifelines", _cpu(theirs, 1), 100)
    assert chosen["ours"] == chosen["theirs"]
    return row


def measure() -> Iterator[Row]:
    yield from _beside_yes_or_no()
    yield _forward_selection()
    for method in ("panel", "cox"):
        for slopes in ((), _SIGNAL):
            yield from _honesty(method, slopes)
