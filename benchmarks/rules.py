"""Reduct: 20,000 random rows of 30 four-level attributes, with an outcome that follows three of them and 10% of its
labels flipped; flexible mode. The baseline is the same greedy search written with pandas `groupby`, run once.
Fit: normal measurements, five of which carry signal, with the recommended settings. Modes: means over 5 folds, at beta
0.2 unless it says 0, on two simulated tables with 10% of the labels wrong. One has 1,000 rows of six three-level
findings, two of which decide the outcome; the other is the anaesthesia example."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import Row, duration, peak_memory, seconds, slider_seconds, visitor, within
from medsel_core import RoughSetClassifier
from medsel_core.methods.roughset.reducts import ReductSearch
from medsel_core.methods.roughset.table import DecisionTable
from medsel_core.settings import resolve
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.sweep import sweep
from tests.cohorts import cohort_of, example_cohort, planted


def pandas_reduct(frame: pd.DataFrame, y: np.ndarray, beta: float) -> list[int]:
    frame = frame.assign(y=y)
    every = list(frame.columns[:-1])

    def judge(subset: list[int]) -> tuple[float, int]:
        blocks = frame.groupby(subset, sort=False)["y"].agg(["sum", "size"])
        ill, well = blocks["sum"], blocks["size"] - blocks["sum"]
        is_positive = np.minimum(ill, well) <= beta * blocks["size"] + 1e-9
        return (ill * well / blocks["size"]).sum(), blocks["size"][is_positive].sum()

    target, chosen = judge(every)[1], []
    while not chosen or judge(chosen)[1] < target:
        chosen.append(min((a for a in every if a not in chosen), key=lambda a: judge([*chosen, a])[0]))
    for attribute in chosen[::-1]:
        if (fewer := [a for a in chosen if a != attribute]) and judge(fewer)[1] >= target:
            chosen = fewer
    return sorted(chosen)


def measure() -> Iterator[Row]:
    for part in (_large_fit, _reducts, _modes, _slider):
        yield from part()


def _large_fit() -> Iterator[Row]:
    X, y = planted(0, patients=100_000, noise=45, shifts=(1.0, 0.8, 0.6, 0.5, 0.4))
    model = RoughSetClassifier()
    yield within("Whole fit, 100,000 × 50", seconds(lambda: model.fit(X, y)), 3)
    yield peak_memory("Memory for that fit, with the table and imports", 500)
    million = pd.concat([X[model.selected_features_]] * 10)
    yield within("Scoring 1,000,000 rows", seconds(lambda: model.predict_proba(million)), 2)


def _reducts() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    codes = rng.integers(4, size=(20_000, 30))
    y = (codes[:, :3].sum(axis=1) > 4) ^ (rng.random(len(codes)) < 0.1)

    def ours(beta: float) -> list[int]:
        return list(ReductSearch(DecisionTable.of(codes, y), beta, "flexible").greedy())

    for beta in (0.2, 0.0):
        taken, start = seconds(partial(ours, beta), runs=9), time.perf_counter()
        theirs = pandas_reduct(pd.DataFrame(codes), y, beta)
        baseline = time.perf_counter() - start
        yield within(f"Heuristic reduct, 20,000 × 30, beta {beta:g}", taken, 0.04)
        sizes = f"{len(theirs)} attributes against our {len(ours(beta))}"
        yield Row("The same with pandas", f"{duration(baseline)}: {baseline / taken:,.0f}× as long; {sizes}")


def _modes() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=(1000, 6))
    findings = cohort_of(codes, (codes[:, 0] + codes[:, 1] > 2) ^ (rng.random(1000) < 0.1))
    published, eeg = resolve(RoughSetClassifier, preset="published"), example_cohort("anaesthesia")
    for name, cohort, settings, target in (
        ("Noisy findings, as published", findings, published, "flexible has fewest"),
        ("Anaesthesia, as published", eeg, published, ""),
        ("Anaesthesia, recommended", eeg, {}, ""),
    ):
        vary = {"beta": [0.2, 0], "mode": ["flexible", "relabel"]}
        runs = sweep(METHODS["rules"], cohort, vary, settings, seeds=1).runs[:3]
        sizes = runs[["reduct", "rules"]].to_numpy()
        measured = "; ".join(
            f"{run.mode if run.beta else 'beta 0'} {run.reduct:.1f} / {run.rules:.1f} / {run.validated_auc:.2f}"
            for run in runs.itertuples()
        )
        met = bool((sizes[0] < sizes[1:]).all()) if target else None
        yield Row(f"{name}: attributes / rules / validated AUC", measured, target, met)


def _slider() -> Iterator[Row]:
    with visitor() as user:
        user.example().go("rules").slide("Beta", -20)
        drawn, validated = slider_seconds(user, "Beta", ".st-key-rules strong")
        yield within("Cleveland: beta slider to redrawn rules", drawn, 0.5)
        yield Row("Cleveland: beta slider to validated figures", f"{validated:.2f} s")
