"""Several classes. The first rows are means over five reference cohorts, against peers on the same folds
(`../shared/check_outcomes.py classes`); the defaults were chosen with these cohorts in view, so expect a little less on
others. Size is measurements, or conditions for the rules. The timed study is the dermatology cohort (358 patients, 34
measurements, six diagnoses): one fit and its 15 folds. Each simulated study has 200 patients, 12 normal predictors and
four classes of unequal size; with signal, three predictors shift with the class. The truth is the final model's mean
AUC on 5,000 new patients."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.harness import SHARED, Row, against_peers, seconds, within
from medsel_core.progress import keep_blas_serial

STUDIES = 12
_SHARES = (0.4, 0.3, 0.2, 0.1)


def _six_classes() -> Iterator[Row]:
    from medsel_core.data.cohort.building import build_cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.reading import open_file
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.result import run

    cohort = build_cohort(open_file(SHARED / "outcomes" / "dermatology.csv"), Roles("diagnosis"))
    for name in ("rules", "panel", "logistic"):
        yield within(f"Six classes: {name}, validated", seconds(partial(run, METHODS[name], cohort), runs=1), 2)


def _simulated(seed: int, patients: int, ordered: bool, signal: float) -> Any:
    from medsel_core.data.cohort.building import build_cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.reading import from_frame

    rng, names = np.random.default_rng(seed), tuple("abcd")
    k = rng.permutation(np.repeat(np.arange(4), np.rint(np.multiply(_SHARES, patients)).astype(int)))
    x = rng.normal(size=(patients, 12))
    x[:, :3] += signal * (k[:, None] / 2 if ordered else k[:, None] == [1, 2, 3])
    frame = pd.DataFrame(x).add_prefix("x").assign(group=np.take(names, k))
    return build_cohort(from_frame("simulated", frame), Roles("group", order=names if ordered else ()))


def _honesty(method: str, ordered: bool, signal: float) -> Row:
    from medsel_core.stats.roc import mean_auc
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.result import run

    new, found = _simulated(10**6, 5000, ordered, signal), []
    for seed in range(STUDIES):
        result = run(METHODS[method], _simulated(seed, 200, ordered, signal))
        assert result.validated
        area, truth = result.validated.auc, mean_auc(result.predictor.assess_sample(new.sample).risk, new.outcomes)
        found.append((area.value, truth, area.low <= truth <= area.high))
    validated, truth, held = np.mean(found, axis=0).tolist()
    what = f"{method}, {'grades' if ordered else 'classes'}, {'signal' if signal else 'no signal'}"
    measured = f"AUC {validated:.3f}; truth {truth:.3f}, within the interval in {round(held * STUDIES)} of {STUDIES}"
    return Row(what, measured, "at most 0.02 above the truth", validated <= truth + 0.02)


def measure() -> Iterator[Row]:
    keep_blas_serial()  # as the page and the command do
    threadpool_limits(1)  # for NumPy, which is loaded already
    yield from against_peers("classes")
    yield from _six_classes()
    for method, ordered in (("panel", False), ("rules", False), ("points", True)):
        yield _honesty(method, ordered, signal=0)
    yield _honesty("panel", False, signal=1)
