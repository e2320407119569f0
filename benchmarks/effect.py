"""Trial: the periodontal trial (823 patients, 12 measures), with 2,000 resamples and 2,000 permutations that each
repeat the search. Search: one search through every size on 69 simulated patients and 100 measures, from the raw
values; mlxtend's floating selector scores the same trace criterion with no model and no folds. False claims: the share
of 500 simulated studies with 12 measures and no true effect in which any measure is called higher or lower, and in
which the permutation test (100 shuffles) gives p < 0.05. Visits correlate 0.6; up to two standard errors above 5% is
counted as met. Designs: the share of 400 such studies, with 3 measures, in which any arm gets a verdict on any measure;
where patients leave, the treated leave when high and the controls when low. Wide: the command's peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import SHARED, Row, command, duration, faster, seconds, visitor, within

STUDIES, STUDIES_OF_A_DESIGN = 500, 400
_FILE = SHARED / "cohorts" / "opt_periodontal_visits.csv"


def measure() -> Iterator[Row]:
    yield from _whole_analysis()
    yield from _search()
    yield from _false_claims()
    yield from _false_verdicts()
    yield from _wide()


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
    from medsel_core.stats.groups.scatter import Scatter, TraceCriterion
    from tests.programmes import programme

    study = programme(0, 100, effect=np.linspace(1, 0, 100) ** 4)
    X, treated = study.filter(like="_post").to_numpy(), (study.arm == "school").to_numpy()

    def ours() -> np.ndarray:
        scatter = Scatter.of(X, treated[None] * 1.0, ~treated[None] * 1.0)
        walk = two_forward_one_back(TraceCriterion(scatter.gap**2, scatter.within).neighbours, 1, 100, 100)
        return walk.merits[walk.best_steps()[:, 0], 0]

    class NoModel(BaseEstimator):
        def fit(self, X: np.ndarray, y: np.ndarray) -> NoModel:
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


def _false_verdicts() -> Iterator[Row]:
    from joblib import Parallel, delayed

    from tests.programmes import as_answers, followed, in_schools, programme

    def one_arm(study: Any) -> Any:
        return study[study.arm != "usual"].drop(columns="arm")

    def with_centres(seed: int) -> Any:
        return programme(seed, 3).assign(centre=np.resize(list("ABCDEF"), 69))

    arms = {"group": "arm", "control": "usual", "randomised": True}
    designs: dict[str, tuple[Callable[[int], Any], dict[str, Any]]] = {
        "one arm": (lambda s: one_arm(programme(s, 3)), {}),
        "one arm, yes/no answers": (lambda s: one_arm(as_answers(programme(s, 3), 0.5)), {}),
        "one arm, two visits, 30% leave": (lambda s: one_arm(followed(s, 3, visits=2, leaving=0.6)), {}),
        "one arm, four visits, 35% leave": (lambda s: one_arm(followed(s, 3, leaving=0.3)), {}),
        "four arms": (lambda s: followed(s, 3, effects=[0, 0, 0], patients=20, visits=2), arms),
        "two arms, four visits, 35% leave": (lambda s: followed(s, 3, leaving=0.3), arms),
        "three arms, four visits, 55% leave": (lambda s: followed(s, 3, effects=[0, 0], leaving=0.6), arms),
        "a primary measure": (lambda s: programme(s, 3), arms | {"primary": "m0"}),
        "adjusted for six centres": (with_centres, arms | {"covariates": "centre"}),
        "twelve schools, each in one arm": (lambda s: in_schools(s, 3), arms),
    }
    for what, (simulate, design) in designs.items():
        work = (delayed(_has_verdict)(simulate(seed), design) for seed in range(STUDIES_OF_A_DESIGN))
        share = float(np.mean(Parallel(-1)(work)))
        is_met = share <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / STUDIES_OF_A_DESIGN)
        yield Row(f"False verdicts: {what}", f"{share:.1%}", "about 5% at most", bool(is_met))


def _has_verdict(study: Any, design: dict[str, Any]) -> bool:
    from medsel_core import effectiveness
    from tests.programmes import QUICK

    return any(finding.verdict.is_claim for finding in effectiveness(study, **design, **QUICK).findings)


def _wide() -> Iterator[Row]:
    from tests.programmes import followed

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wide.csv")
        followed(0, 20_000, patients=30, visits=2).round(3).to_csv(path, index=False)
        arguments = [
            sys.executable,
            "-m",
            "medsel_core",
            "effect",
            path,
            "--group",
            "arm",
            "--control",
            "usual",
            "--json",
        ]
        _, status, usage = os.wait4(subprocess.Popen(arguments, stdout=subprocess.DEVNULL).pid, 0)
    megabytes = usage.ru_maxrss / 1024
    measured = f"{megabytes:.0f} MB; {duration(usage.ru_utime)}"
    yield Row("60 patients, 20,000 measures: `medsel effect`", measured, "under 600 MB", not status and megabytes < 600)
