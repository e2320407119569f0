"""A large study with a clear signal is spared its inner folds, and its risks must stay true."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from statsmodels.discrete.discrete_model import Logit
from statsmodels.tools import add_constant
from threadpoolctl import threadpool_info, threadpool_limits

from medsel_core.data.sample import Sample
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import each
from medsel_core.stats.calibration import logistic_line
from medsel_core.validation.optimism import shrinkage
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
    kept = shrinkage((X.m0 + X.m1 - X.m2).to_numpy(), Sample.of(X, YesNo.of(y)), parameters)
    assert (kept is None) == flatters


def test_the_shrinkage_is_that_of_van_houwelingen_and_le_cessie():
    X, y = study(3000, 0, 0.4)
    fit = Logit(y, add_constant(X)).fit(disp=False)
    assert shrinkage(fit.fittedvalues.to_numpy(), Sample.of(X, YesNo.of(y))) == pytest.approx(1 - 10 / fit.llr)


@pytest.mark.parametrize("name", ["cutoff", "panel", "points", "genetic", "neurofuzzy", "logistic"])
def test_risks_come_true_in_new_patients_without_inner_folds(name):
    model, (X, y) = METHODS[name].estimator().fit(*study(4000, 0)), study(20_000, 1)
    log_odds = logit(model.predict_proba(X)[:, 1:])
    assert logistic_line(log_odds[:, 0], y.to_numpy(), np.ones(len(y)))[1] == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize(("rows", "effects"), [(4000, [0.2] * 20), (8000, [0.8] * 4 + [0] * 16)])
def test_rules_are_not_too_sure_in_a_large_study(rows, effects):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows + 30_000, 20))
    y = rng.random(len(X)) < expit(X @ effects)
    log_odds = logit(METHODS["rules"].estimator().fit(X[:rows], y[:rows]).predict_proba(X[rows:])[:, 1:])
    assert np.ptp(log_odds) > 1 and 0.93 < logistic_line(log_odds[:, 0], y[rows:], np.ones(30_000))[1] < 1.2


@pytest.mark.parametrize("name", ["panel", "rules"])
@pytest.mark.parametrize("ordered", [False, True])
def test_risks_of_three_classes_come_true_in_new_patients(name, ordered):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(28_000, 6))
    y = pd.Series(pd.cut(X[:, :3].sum(axis=1) * 1.5 + rng.logistic(size=len(X)), [-99, -1, 1, 99], labels=list("abc")))
    y = y if ordered else y.astype(str)
    log_odds = logit(METHODS[name].estimator().fit(X[:8000], y[:8000]).predict_proba(X[8000:])[:, 2])
    assert 0.93 < logistic_line(log_odds, (y[8000:] == "c").to_numpy(), np.ones(20_000))[1] < 1.15


def test_a_few_cases_are_little_evidence_however_many_the_others():
    X = study(4000, 0)[0]
    assert shrinkage(X.m0.to_numpy(), Sample.of(X, YesNo.of(X.m0 + X.m1 / 4 > 2.4))) is None


def test_a_fold_makes_the_same_network_without_the_held_out_curve():
    X, y = study(4000, 0)
    shown, in_fold = (
        METHODS["neurofuzzy"].estimator().fit_sample(Sample.of(X, YesNo.of(y)), traced) for traced in (True, False)
    )
    assert shown.predictor_ == in_fold.predictor_
    assert shown.curves_.held_out is not None and in_fold.curves_.held_out is None


def test_folds_run_without_blas_threads_and_the_callers_setting_comes_back():
    def threads(_=None):
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2):
        before = threads()
        assert each(threads, range(2)) == [{1}, {1}]
        METHODS["cutoff"].estimator().fit(*study(50, 0))
        assert threads() == before
