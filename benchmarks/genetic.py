"""Genetic search: the breast cancer set, 70% to learn from and 30% held out; population 30, 30 generations with no
early stop, 3 inner folds, 4 tanh units, the same weight decay, one core each. The peer is sklearn-genetic-opt around
MLPClassifier (L-BFGS, at most 50 iterations) on standardised inputs. Our whole `fit` also repeats the search three
times to calibrate; the time for one network is taken from the main search alone."""

import random
import warnings
from collections.abc import Iterator

from benchmarks.harness import SHARED, Row, duration, faster, seconds, slider_seconds, visitor, within


def _against_peer() -> Iterator[Row]:
    from sklearn.datasets import load_breast_cancer
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import train_test_split
    from sklearn.neural_network import MLPClassifier
    from sklearn.preprocessing import StandardScaler
    from sklearn_genetic import GAFeatureSelectionCV

    from medsel_core import GeneticNetClassifier
    from medsel_core.data.sample import Sample
    from medsel_core.methods.geneticnet.classifier import INNER_FOLDS
    from medsel_core.outcomes.yes_no import YesNo

    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X, unseen, y, truth = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
    size = {"population_size": 30, "generations": 30}
    ours = GeneticNetClassifier(**size, hidden_units=4, patience=0)
    taken = seconds(lambda: ours.fit(X, y))
    sample = Sample.of(X, YesNo.of(y))
    search_alone = seconds(lambda: ours._choose(sample, ours.generations, seed=0))

    random.seed(0)
    scaler = StandardScaler().fit(X)
    network = MLPClassifier((4,), "tanh", solver="lbfgs", alpha=ours.weight_decay, max_iter=50, random_state=0)
    peer = GAFeatureSelectionCV(network, cv=INNER_FOLDS, scoring="neg_brier_score", verbose=False, **size)
    with warnings.catch_warnings(action="ignore"):
        theirs = seconds(lambda: peer.fit(scaler.transform(X), y.to_numpy()), runs=1, warm=False)
    yield faster("Genetic search, 30 × 30", taken, "sklearn-genetic-opt", theirs, 100)

    our_count, their_count = (INNER_FOLDS * len(tried) for tried in (ours.trace_.errors, peer.fitness_cache))
    each, their_each = search_alone / our_count, theirs / their_count
    yield Row(
        "For each network trained",
        f"{duration(each)} ({our_count:,} networks); peer {duration(their_each)} ({their_count:,}): "
        f"{their_each / each:,.0f}×",
    )
    our_auc = roc_auc_score(truth, ours.predict_proba(unseen)[:, 1])
    their_auc = roc_auc_score(truth, peer.predict_proba(scaler.transform(unseen))[:, 1])
    yield Row(
        "Held-out AUC",
        f"{our_auc:.3f} with {len(ours.selected_features_)} factors; peer {their_auc:.3f} with {peer.support_.sum()}",
        "at most 0.01 lower",
        our_auc >= their_auc - 0.01,
    )


def _large_tables() -> Iterator[Row]:
    import json

    import pandas as pd

    from medsel_core import GeneticNetClassifier

    manifest = json.loads((SHARED / "manifest.json").read_text())
    for name in ("support2", "colon_alon"):
        entry = manifest[name]
        table = pd.read_csv(SHARED / entry["path"])
        X = table.drop(columns=[entry["target"], entry["id"], *entry["drop"]], errors="ignore")
        y = table[entry["target"]] == entry["positive"]
        model = GeneticNetClassifier()
        taken = seconds(lambda model=model, X=X, y=y: model.fit(X, y), runs=1, warm=False)
        yield within(f"One fit on {name}, {len(X):,} × {X.shape[1]:,}", taken, 10)
        if name == "support2":
            million = X[model.selected_features_].sample(1_000_000, replace=True, random_state=0)
            taken = seconds(lambda model=model, million=million: model.predict_proba(million), runs=1, warm=False)
            yield within("Scoring 1,000,000 rows with that network", taken, 2)


def measure() -> Iterator[Row]:
    from medsel_core.progress import serial_blas

    with serial_blas():
        yield from _against_peer()
    yield from _large_tables()
    with visitor() as user:
        drawn, validated = slider_seconds(user.example().go("risk_factors"), "Q1", ".legend", "ArrowRight")
        yield within("Cleveland: Q1 slider to redrawn result", drawn, 1)
        yield within("Cleveland: Q1 slider to validated figures", validated, 3)
