"""Panels: every subset of the first 10 breast cancer columns, scored by AUC on the same 5 folds, one core each.
mlxtend fails on scikit-learn 1.10, so it has an environment of its own.
Cut-off interval: Youden's rule on `s100b` of aSAH, timed inside R for pROC."""

import subprocess
from collections.abc import Iterator

from benchmarks.harness import SHARED, Row, faster, in_own_environment, seconds, slider_seconds, visitor, within

_MLXTEND = """
import json, sys, time
import numpy as np
from mlxtend.feature_selection import ExhaustiveFeatureSelector
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

task = json.load(sys.stdin)
peer = ExhaustiveFeatureSelector(LinearDiscriminantAnalysis(), 1, 10, False, scoring="roc_auc", cv=task["folds"])
start = time.perf_counter()
peer.fit(np.array(task["X"]), np.array(task["y"]))
print(json.dumps([time.perf_counter() - start, peer.best_score_]))
"""
_PROC = """suppressMessages(library(pROC)); data(aSAH); curve <- roc(aSAH$outcome, aSAH$s100b, quiet = TRUE)
once <- function() system.time(ci.coords(curve, "best", ret = "threshold", boot.n = 2000, best.policy = "random"))[[3]]
cat(median(replicate(3, once())))"""


def measure() -> Iterator[Row]:
    import pandas as pd
    from sklearn.datasets import load_breast_cancer

    from medsel_core.data.sample import Sample
    from medsel_core.methods.panel.combinations import best_combinations
    from medsel_core.outcomes.yes_no import YesNo
    from medsel_core.stats.markers.cutoffs import cutoff_interval
    from medsel_core.validation.folds import patient_folds

    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X, outcomes = X.iloc[:, :10], YesNo.of(y)
    folds = patient_folds(outcomes, 5)

    def ours() -> float:
        return max(found.merit for found in best_combinations(Sample.of(X, outcomes), range(10), folds, 0, 0, most=10))

    task = {"X": X.to_numpy().tolist(), "y": y.tolist(), "folds": [[rows.tolist() for rows in fold] for fold in folds]}
    theirs, their_best = in_own_environment("mlxtend==0.25.0,scikit-learn<1.10", _MLXTEND, task)
    yield faster("Exhaustive panel search, 1,023 subsets", seconds(ours), "mlxtend with LDA", theirs, 200)
    yield Row(
        "AUC of the best subset",
        f"{ours():.6f}; mlxtend {their_best:.6f}",
        "equal",
        abs(ours() - their_best) < 1e-6,
    )

    asah = pd.read_csv(SHARED / "cohorts" / "asah.csv")
    taken = seconds(lambda: cutoff_interval(asah.s100b.to_numpy(), YesNo.of(asah.outcome == "Poor"), "youden"))
    theirs = float(subprocess.run(["Rscript", "-e", _PROC], capture_output=True, text=True, check=True).stdout)
    yield faster("Cut-off interval, 2,000 resamples", taken, "pROC ci.coords", theirs, 15)

    with visitor() as user:
        user.example().go("markers").choose("Marker", "max heart rate (bpm)").click("Move or round the limits")
        drawn, _ = slider_seconds(user, "Cut-off", ".shapelayer", key="ArrowRight")
        yield within("Cleveland: cut-off slider to redrawn chart", drawn, 0.5)
        drawn, validated = slider_seconds(
            user.go("panels").slide("Most markers", -2), "Most markers", ".scatterlayer", "ArrowLeft"
        )
        yield within("Cleveland: panel size slider to redrawn chart", drawn, 0.5)
        yield Row("Cleveland: panel size slider to validated figures", f"{validated:.2f} s")
