"""A large study with a clear signal is spared its inner folds, and its risks must stay true."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from medsel_core.data.sample import Sample
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.validation.optimism import may_flatter
from medsel_core.workflows.catalogue import METHODS


def study(rows, seed, strength=1.0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 10))).add_prefix("m")
    return X, rng.random(rows) < expit(strength * (1.2 * X.m0 + X.m1 - 0.8 * X.m2))


@pytest.mark.parametrize(
    ("rows", "strength", "parameters", "flatters"),
    [(3000, 1, 0, False), (1500, 1, 0, True), (3000, 0.1, 0, True), (3000, 1, 200, True)],
)
def test_only_a_large_study_with_a_clear_signal_is_believed(rows, strength, parameters, flatters):
    X, y = study(rows, 0, strength)
    assert may_flatter((X.m0 + X.m1 - X.m2).to_numpy(), Sample.of(X, YesNo.of(y)), parameters) == flatters


@pytest.mark.parametrize("name", ["cutoff", "panel", "points", "genetic", "neurofuzzy"])
def test_risks_come_true_in_new_patients_without_inner_folds(name):
    model, (X, y) = METHODS[name].estimator().fit(*study(4000, 0)), study(20_000, 1)
    log_odds = logit(model.predict_proba(X)[:, 1:])
    assert LogisticRegression(C=1e6).fit(log_odds, y).coef_[0, 0] == pytest.approx(1, abs=0.08)


def test_a_fold_makes_the_same_network_without_the_held_out_curve():
    X, y = study(4000, 0)
    shown, in_fold = (
        METHODS["neurofuzzy"].estimator().fit_sample(Sample.of(X, YesNo.of(y)), traced) for traced in (True, False)
    )
    assert shown.predictor_ == in_fold.predictor_
    assert shown.curves_.held_out is not None and in_fold.curves_.held_out is None
