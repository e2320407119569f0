"""Against mealpy: its `OriginalBBO` with a vectorised NumPy objective trains the same network, within the same bounds,
on the first 4 breast cancer columns (569 rows): 3 rules, 100 solutions for 100 generations, 2% mutation, no
smoothing and no refinement, one core each, medians over 31 seeds. Ours uses its default, blended migration; mealpy
has 2 elites and also keeps a parent that beats its child. The whole `fit` also runs three inner searches, for its
held-out curve and calibration. Every final error is recomputed in double precision. mealpy pins an old NumPy, so it
runs in an environment of its own."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.harness import Row, faster, in_own_environment, seconds, slider_seconds, visitor, within

_SEEDS, _SIZE, _RULES = 31, 100, 3
_MEALPY = """
import json, sys, time
import numpy as np
from mealpy import BBO, FloatVar

task = json.load(sys.stdin)
x, targets = np.array(task["x"]).T.copy(), np.array(task["targets"])

def error(solution):
    network = solution.reshape(task["rules"], -1)
    centres, widths = network[:, : len(x), None], network[:, len(x) : -1, None]
    distances = (((x - centres) / widths) ** 2).sum(axis=1)
    activation = np.exp(distances.min(axis=0) - distances)
    misses = network[:, -1] @ activation / activation.sum(axis=0) - targets
    return misses @ misses / len(misses)

runs = []
for seed in range(task["seeds"]):
    problem = {"bounds": FloatVar(lb=task["low"], ub=task["high"]), "obj_func": error, "minmax": "min", "log_to": None}
    start = time.perf_counter()
    best = BBO.OriginalBBO(task["size"], task["size"], p_m=0.02, n_elites=2).solve(problem, seed=seed)
    runs.append((time.perf_counter() - start, best.target.fitness))
print(json.dumps(runs))
"""


def _ours(train: Callable[[int], Any], error: Callable[[Any], float]) -> list[float]:
    train(0)
    runs = []
    for seed in range(_SEEDS):
        start = time.perf_counter()
        trained = train(seed)
        runs.append((time.perf_counter() - start, error(trained)))
    return _medians(runs)


def _medians(runs: list[Any]) -> list[float]:
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def _against_mealpy() -> Iterator[Row]:
    from itertools import islice

    import numpy as np
    from sklearn.datasets import load_breast_cancer

    from medsel_core import NeuroFuzzyClassifier
    from medsel_core.methods.neurofuzzy.network import output
    from medsel_core.methods.neurofuzzy.training import Cost
    from medsel_core.outcomes.yes_no import YesNo
    from medsel_core.search.bbo import evolve
    from medsel_core.settings import resolve

    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X, targets = X.iloc[:, :4], 2.0 * y.to_numpy() - 1
    x = ((X - X.mean()) / X.std(ddof=0)).to_numpy()
    cost = Cost(x, YesNo.of(y), _RULES, smoothing=0)
    changes = {"inputs": list(X), "n_rules": _RULES, "population_size": _SIZE, "generations": _SIZE, "blend": True}
    settings = resolve(NeuroFuzzyClassifier, changes, "published")

    def search(seed: int, blend: bool = True) -> Any:
        return next(
            islice(evolve(cost, cost.low, cost.high, _SIZE, 0.02, blend=blend, seed=seed), _SIZE, None)
        ).solutions[0]

    def error(outputs: Any) -> float:
        return float(np.mean((outputs - targets) ** 2))

    searched, as_published = (
        _ours(partial(search, blend=blend), lambda best: error(output(best.reshape(cost.shape), x)))
        for blend in (True, False)
    )
    fitted = _ours(
        lambda seed: NeuroFuzzyClassifier(**settings, random_state=seed).fit(X, y),
        lambda model: error(model.predictor_.score(X.to_numpy())),
    )
    arrays = {"x": x, "targets": targets, "low": cost.low, "high": cost.high}
    task = {name: array.tolist() for name, array in arrays.items()} | {"rules": _RULES, "size": _SIZE, "seeds": _SEEDS}
    their_time, their_error = _medians(in_own_environment("mealpy==3.0.3", _MEALPY, task))
    for what, (taken, reached), times in (("BBO search", searched, 50), ("Whole `fit`", fitted, 20)):
        yield faster(f"{what}, 10,100 evaluations", taken, "mealpy", their_time, times)
        yield Row(
            f"{what}: final training error",
            f"{reached:.4f}; mealpy {their_error:.4f}",
            "no higher",
            reached <= their_error,
        )
    yield Row("BBO search with the paper's plain migration: final training error", f"{as_published[1]:.4f}")


def measure() -> Iterator[Row]:
    from medsel_core import NeuroFuzzyClassifier
    from medsel_core.data.examples import p_waves
    from medsel_core.settings import PRESETS, resolve
    from medsel_core.views.neurofuzzy.experiments import experiment
    from tests.cohorts import example_cohort

    yield from _against_mealpy()

    day = p_waves.frame(minutes=1440)
    X, y = day.drop(columns=["patient", "cardiomyopathy"]), day.cardiomyopathy
    for preset, title in PRESETS.items():
        model = NeuroFuzzyClassifier(**resolve(NeuroFuzzyClassifier, preset=preset))
        taken = seconds(partial(model.fit, X, y, day.patient), warm=False)
        yield within(f"55 patients × 1,440 minutes: one `fit`, {title.lower()}", taken, 5)

    cleveland = example_cohort()
    yield within("Cleveland: one `fit`", seconds(lambda: NeuroFuzzyClassifier().fit_sample(cleveland.sample), 9), 0.06)
    taken = seconds(lambda: experiment("mutation_rate", cleveland, {}), runs=1, warm=False)
    yield within("Cleveland: mutation experiment, 350 fits with refinement", taken, 15)

    with visitor() as user:
        user.example().go("neurofuzzy").click("Training")
        drawn, validated = slider_seconds(user, "Mutation rate", ".scatterlayer")
        yield within("Cleveland: mutation slider to redrawn chart", drawn, 1)
        yield within("Cleveland: mutation slider to validated figures", validated, 3)
