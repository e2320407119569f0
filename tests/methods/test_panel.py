"""Panels against scikit-learn's discriminant, and against their own printed formula."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
from pytest import approx
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

from medsel_core import PanelClassifier
from medsel_core.methods.panel.combinations import best_combinations
from medsel_core.validation.folds import patient_folds
from medsel_core.workflows.panels import cumulative_curve
from tests.cohorts import cohort_of, example_cohort, planted
from tests.methods.test_cutoff import follow


def test_without_shrinkage_the_formula_is_fishers_discriminant():
    X, y = planted(0, noise=1)
    X = X * [1, 100, 0.01] + X.signal0.to_numpy()[:, None] * [0, 30, 0]
    model = PanelClassifier(markers=tuple(X), shrinkage=0, clip=0).fit(X, y)
    weights = [term.weight for term in model.predictor_.formula.terms]
    assert weights == approx(LinearDiscriminantAnalysis().fit(X, y).coef_[0], rel=0.02)


def test_every_combination_agrees_with_brute_force():
    X, y = planted(1, patients=80, noise=2)
    cohort = cohort_of(X.round(1).clip(-1, 1.5), y)  # bounded, so that no held-out value is out of range
    folds = patient_folds(cohort.outcomes, 4)
    for found in best_combinations(cohort.sample, range(4), folds, clip=0, shrinkage=0, most=3):
        scores = [
            cross_val_score(
                LinearDiscriminantAnalysis(), cohort.X.iloc[:, list(s)], y, cv=folds, scoring="roc_auc"
            ).mean()
            for s in combinations(range(4), len(found.subset))
        ]
        assert found.merit == approx(max(scores))


def test_the_planted_pair_comes_first_over_many_seeds():
    for seed in range(10):
        assert set(PanelClassifier().fit(*planted(seed)).selected_features_[:2]) == {"signal0", "signal1"}


def score_by_hand(text, patient):
    text = text.replace("− ", "-").replace("+ ", "").replace("    ", "")
    total = float(re.match(r"panel score = (\S+)", text)[1])
    for weight, name, low, high, usual in re.findall(
        r"^(\S+) × (.*)  \[held within (\S+) to (\S+); (\S+) if", text, re.M
    ):
        total += float(weight) * (
            float(usual) if pd.isna(patient[name]) else np.clip(patient[name], float(low), float(high))
        )
    for name, levels, usual in re.findall(r"^(.*):  (.*)  \[(\S+) if missing", text, re.M):
        points = {level: points for points, level in (part.split(" if ") for part in levels.split(", "))}
        total += float(points.get(patient[name], usual))
    return total


def test_the_printed_formula_gives_every_decision():
    cohort = example_cohort()
    model = PanelClassifier().fit(cohort.X, cohort.outcomes.ill.astype(int))
    text = model.describe()
    by_hand = [follow(text, "panel score", score_by_hand(text, patient)) for _, patient in cohort.X.iterrows()]
    assert by_hand == list(model.decide(cohort.X))
    assert {"chest pain", "thallium scan"} <= set(model.selected_features_)


def test_singular_columns_fit_and_are_named():
    X, y = planted(0, noise=0, shifts=(1,))
    twins = PanelClassifier(shrinkage=0).fit(pd.DataFrame({"kg": X.signal0, "lb": X.signal0 * 2.2046}), y)
    assert "kg and lb carry the same information" in twins.notes_[0]
    ward = PanelClassifier(shrinkage=0).fit(X.assign(ward=y * 3.0), y)
    assert "ward is constant within each group" in ward.notes_[0]
    assert (ward.predict(X.assign(ward=y * 3.0)) == y).all()


def test_risks_hold_for_new_patients():
    model = PanelClassifier().fit(*planted(0, patients=400))
    X, y = planted(1, patients=20_000)
    risk = model.predict_proba(X)[:, 1]
    for low in (0, 0.25, 0.5, 0.75):
        chosen = (low <= risk) & (risk < low + 0.25)
        assert y[chosen].mean() == approx(risk[chosen].mean(), abs=0.05)


def test_on_noise_only_the_apparent_cumulative_curve_climbs():
    curve = cumulative_curve(cohort_of(*planted(0, patients=60, noise=200, shifts=())), clip=0, shrinkage=0)
    assert curve.apparent[-1].mean() > 0.85
    assert curve.validated[-1].mean() < 0.62
