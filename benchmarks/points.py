"""Against FasterRisk 0.1.10 on the first training fold of three reference cohorts: decile cuts, up to ten conditions
on five measurements, and its own defaults otherwise, one run each. Ours is the whole `fit`, with its three inner
searches. FasterRisk pins an old NumPy, so it runs in an environment of its own. AUCs are on the reference folds."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, Row, faster, in_own_environment, seconds, slider_seconds, visitor, within

_FASTERRISK = """
import json, sys, time
import numpy as np
from fasterrisk.fasterrisk import RiskScoreOptimizer

times = []
for task in json.load(sys.stdin):
    X, y, groups = (np.array(task[name]) for name in ("X", "y", "groups"))
    start = time.perf_counter()
    optimizer = RiskScoreOptimizer(X * 1.0, y, k=10, group_sparsity=5, featureIndex_to_groupIndex=groups)
    optimizer.optimize()
    optimizer.get_models()
    times.append(time.perf_counter() - start)
print(json.dumps(times))
"""


def _conditions(X: pd.DataFrame, y: np.ndarray) -> dict[str, list]:
    columns, groups = [], []
    for group, (_, values) in enumerate(X.items()):
        if pd.api.types.is_numeric_dtype(values):
            own = [values <= cut for cut in values.quantile(np.arange(1, 10) / 10).unique() if cut < values.max()]
        else:
            own = [values == level for level in values.dropna().unique()]
        columns, groups = columns + own, groups + [group] * len(own)
    return {"X": np.column_stack(columns).tolist(), "y": (2 * y - 1).tolist(), "groups": groups}


def measure() -> Iterator[Row]:
    from sklearn.metrics import roc_auc_score

    from medsel_core import LogisticClassifier, PointsClassifier, RoughSetClassifier
    from medsel_core.workflows.frontier.steps import frontier
    from tests.cohorts import example_cohort

    sys.path.insert(0, str(SHARED))
    cohorts = import_module("cohorts")

    def first_fold(name: str) -> tuple[pd.DataFrame, np.ndarray]:
        X, y, groups = cohorts.load(name)
        train, _ = cohorts.folds(y, groups)[0]
        return X.iloc[train], y[train]

    def auc(model: object, X: pd.DataFrame, y: np.ndarray, groups: np.ndarray) -> float:
        areas = []
        for train, test in cohorts.folds(y, groups):
            model.fit(X.iloc[train], y[train], groups=groups[train])
            areas.append(roc_auc_score(y[test], model.predict_proba(X.iloc[test])[:, 1]))
        return float(np.mean(areas))

    folds = {name: first_fold(name) for name in ("heart_cleveland", "pima_diabetes", "cardiotocography")}
    theirs = in_own_environment("fasterrisk==0.1.10", _FASTERRISK, [_conditions(*fold) for fold in folds.values()])
    for (name, fold), peer in zip(folds.items(), theirs, strict=True):
        yield faster(f"One fit, {name}", seconds(partial(PointsClassifier().fit, *fold), 9), "FasterRisk", peer, 100)

    nine = [cohorts.load(name) for name in json.loads((SHARED / "peers.json").read_text())]
    four, ridge = (
        np.mean([auc(model, *each) for each in nine])
        for model in (PointsClassifier(max_measurements=4), LogisticClassifier())
    )
    yield Row("Nine cohorts: AUC from four measurements", f"{four:.3f}", f"ridge on all: {ridge:.3f}", four >= ridge)
    X, y, groups = cohorts.load("support2")
    for title, model, least in (("points", PointsClassifier(), 0.63), ("rules", RoughSetClassifier(), 0.6)):
        area = auc(model, X[["meanbp", "hrt", "resp", "temp", "sod"]], y, groups)
        yield Row(f"SUPPORT2's five vital signs: AUC of {title}", f"{area:.3f}", f"≥ {least}", area >= least)

    yield within("Cleveland: the frontier", seconds(partial(frontier, example_cohort())), 3)
    with visitor() as user:
        user.example().go("points")
        _, validated = slider_seconds(user, "Most points", "[data-testid=stTable]", key="ArrowRight")
        yield within("Cleveland: slider to a validated score", validated, 1)
