"""Trial: the periodontal trial (823 patients, 12 measures), with 2,000 resamples and 2,000 permutations that each
repeat the search. Search: one search through every size on 69 simulated patients and 100 measures, from the raw
values; mlxtend's floating selector scores the same trace criterion with no model and no folds. False claims: the share
of 500 simulated studies with 12 measures and no true effect in which any measure is called higher or lower, and in
which the permutation test (100 shuffles) gives p < 0.05. Visits correlate 0.6; up to two standard errors above 5% is
counted as met."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.harness import SHARED, Row, command, duration, faster, seconds, visitor, within

STUDIES = 500
_FILE = SHARED / "cohorts" / "opt_periodontal_visits.csv"


def measure() -> Iterator[Row]:
    yield from _whole_analysis()
    yield from _search()
    yield from _false_claims()


def _whole_analysis() -> Iterator[Row]:
    from medsel_core import effectiveness, read_table
    from tests.programmes import TRIAL, analysed, programme

    trial, large = read_table(_FILE), programme(0, 100, arms=(5000, 5000))
    for criterion in ("trace", "correlated"):
        taken = seconds(lambda criterion=criterion: effectiveness(trial, **TRIAL, criterion=criterion))
        yield within(f"Trial: whole analysis, {criterion} criterion", taken, 1)
    options = [part for name, value in TRIAL.items() for part in (f"--{name}", value)]
    yield Row("Trial: `medsel effect`", duration(seconds(lambda: command("effect", _FILE, *options))))
    with visitor() as user:
        user.go().upload(_FILE).go("effectiveness")
        start = time.perf_counter()
        user.page.get_by_text("treated", exact=True).click()
        user.page.locator(".scatterlayer .point").first.wait_for()
        yield Row("Trial: first click to the drawn chart", duration(time.perf_counter() - start))
    taken = seconds(lambda: analysed(large, resamples=2000, permutations=2000), runs=1, warm=False)
    yield Row("10,000 simulated patients, 100 measures: whole analysis", duration(taken))


def _search() -> Iterator[Row]:
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.base import BaseEstimator

    from medsel_core.search.floating import two_forward_one_back
    from medsel_core.stats.scatter import Scatter, TraceCriterion
    from tests.programmes import programme

    study = programme(0, 100, effect=np.linspace(1, 0, 100) ** 4)
    X, treated = study.filter(like="_post").to_numpy(), (study.arm == "school").to_numpy()

    def ours() -> np.ndarray:
        scatter = Scatter.of(X, treated[None] * 1.0, ~treated[None] * 1.0)
        walk = two_forward_one_back(TraceCriterion(scatter.gap**2, scatter.within).neighbours, 1, 100, 100)
        return walk.merits[walk.best_steps()[:, 0], 0]

    class NoModel(BaseEstimator):
        def fit(self, X: np.ndarray, y: np.ndarray) -> "NoModel":
            return self

    def trace(_: NoModel, X: np.ndarray, y: np.ndarray) -> float:
        return X.var(axis=0).sum() / (y.mean() * X[y].var(axis=0) + (1 - y.mean()) * X[~y].var(axis=0)).sum()

    peer = SequentialFeatureSelector(NoModel(), (1, 100), floating=True, scoring=trace, cv=0)
    yield faster("Search, 100 measures", seconds(ours, 21), "mlxtend", seconds(lambda: peer.fit(X, treated)), 200)
    shortfall = max(peer.subsets_[size]["avg_score"] - merit for size, merit in enumerate(ours(), 1))
    yield Row("Largest shortfall in J against mlxtend, at any size", f"{max(shortfall, 0):.6f}", "0", shortfall < 1e-9)


def _false_claims() -> Iterator[Row]:
    from joblib import Parallel, delayed

    from tests.programmes import as_answers, programme

    studies: dict[str, tuple[Callable[[int], Any], bool]] = {
        "randomised, 36 and 33 patients": (programme, True),
        "randomised, 8 and 60 patients, yes/no answers": (lambda s: as_answers(programme(s, arms=(8, 60)), 0.8), True),
        "not randomised, a 0.5 SD gap that lasts": (lambda seed: programme(seed, gap=0.5), False),
        "not randomised, a 0.5 SD gap that fades": (lambda seed: programme(seed, gap=0.5, lasting=0.6), False),
    }
    for what, (simulate, randomised) in studies.items():
        shares = np.mean(Parallel(-1)(delayed(_claims)(simulate(s), randomised) for s in range(STUDIES)), axis=0)
        is_met = bool(shares.max() <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / STUDIES))
        measured = f"verdicts {shares[0]:.1%}; permutation test {shares[1]:.1%}"
        yield Row(f"False claims: {what}", measured, "about 5% at most", is_met)


def _claims(study: Any, randomised: bool) -> tuple[bool, bool]:
    from tests.programmes import analysed

    result = analysed(study, randomised=randomised)
    return any(finding.verdict.is_claim for finding in result.findings), result.search.p < 0.05
