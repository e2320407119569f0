"""The speed of a timed outcome, in CPU time. The simulated table has normal predictors and exponential times, of which
40% are censored; three predictors have log hazard ratios of 0.8, 0.5 and 0.3. The yes/no outcome is the event at any
time, in the same table. The peer refits lifelines' Cox model for every candidate, in an environment of its own."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, Row, duration, faster, in_own_environment

HORIZON = 0.7
SIGNAL = (0.8, 0.5, 0.3)
_LIFELINES = """
import json, sys, time
import pandas as pd
from lifelines import CoxPHFitter

columns, penalty = json.load(sys.stdin)
frame, chosen, best, start = pd.DataFrame(columns), [], -float("inf"), time.process_time()
while True:
    rest = frame.columns.drop([*chosen, "time", "event"])
    fits = {name: CoxPHFitter().fit(frame[[*chosen, name, "time", "event"]], "time", "event") for name in rest}
    name = max(fits, key=lambda name: fits[name].log_likelihood_)
    merit = 2 * fits[name].log_likelihood_ - penalty * (len(chosen) + 1)
    if merit <= best:
        break
    chosen, best = [*chosen, name], merit
print(json.dumps([chosen, time.process_time() - start]))
"""


def simulated(seed: int, patients: int, slopes: tuple[float, ...], columns: int = 12) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(patients, columns))
    event, leaving = rng.exponential(np.exp(-x[:, : len(slopes)] @ slopes)), rng.exponential(1.55, patients)
    return pd.DataFrame(x).add_prefix("x").assign(time=np.minimum(event, leaving), event=1 * (event <= leaving))


def cohort_of(frame: pd.DataFrame, **roles: Any) -> Any:
    from medsel_core.data.cohort.building import build_cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.reading import from_frame

    return build_cohort(from_frame("simulated", frame), Roles("event", "1", **roles))


def _cpu(work: Callable[[], Any]) -> float:
    """The least of as many runs as fit in a second."""
    times: list[float] = []
    while sum(times) < 1:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _beside_yes_or_no() -> Iterator[Row]:
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.result import fit, run
    from medsel_core.workflows.yardsticks import with_own_yardstick

    tables = {
        "1,000 × 30": (simulated(0, 1000, SIGNAL, 30), HORIZON),
        "pbc": (
            pd.read_csv(SHARED / "outcomes" / "pbc.csv").eval("event = (status == 2) * 1").drop(columns="status"),
            1826,
        ),
    }
    small = simulated(0, 60, SIGNAL, 3)
    for cohort in (cohort_of(small), cohort_of(small, time="time", horizon=0.3)):  # loads the compiled code
        for method in with_own_yardstick(METHODS.values(), cohort.outcomes):
            fit(method, cohort)
    for name, (frame, horizon) in tables.items():
        plain, timed = cohort_of(frame), cohort_of(frame, time="time", horizon=horizon)
        for method, own in zip(METHODS.values(), with_own_yardstick(METHODS.values(), timed.outcomes), strict=True):
            before, after = _cpu(partial(run, method, plain)), _cpu(partial(run, own, timed))
            measured = f"{duration(after)}; yes/no {duration(before)}: {after / before:.2f}×"
            yield Row(f"{name}: {own.name}, validated", measured, "≤ 1.5×", after <= 1.5 * before)


def _forward_selection() -> Row:
    from medsel_core.methods.panel.hazards import Hazards
    from medsel_core.search.sequential import forward

    frame, penalty = simulated(0, 1000, SIGNAL, 30), 5.0
    sample = cohort_of(frame, time="time", horizon=HORIZON).sample

    def ours() -> list[str]:
        fitted = Hazards(sample, clip=0, shrinkage=0, markers=list(range(30)))
        return [f"x{j}" for j in forward(partial(fitted.criterion, penalty=penalty), 30, 30)[-1].subset]

    chosen, theirs = in_own_environment("lifelines==0.30.3", _LIFELINES, [frame.to_dict("list"), penalty])
    assert ours() == chosen
    return faster("Forward selection, 1,000 × 30, with the same choice", _cpu(ours), "lifelines", theirs, 100)


def measure() -> Iterator[Row]:
    yield from _beside_yes_or_no()
    yield _forward_selection()
