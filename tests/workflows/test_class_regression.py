"""Ordered and multinomial regression, against R's values and statsmodels' own fits."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from statsmodels.api import MNLogit, add_constant
from statsmodels.miscmodels.ordinal_model import OrderedModel

from medsel_core import RegressionClassifier, load_model, save_model
from medsel_core.stats.regression.fitting import fit
from medsel_core.stats.regression.likelihoods import Likelihood, likelihood_for
from medsel_core.stats.regression.proportionality import brant_p
from tests.methods.test_classes import outcome, planted


@pytest.fixture
def thyroid(shared):
    return [shared / "outcomes/thyroid.csv", "--outcome=function"]


@pytest.fixture
def grades(shared):
    return [shared / "cohorts/heart_cleveland.csv", "--outcome=disease_grade", "--order=disease_grade=0,1,2,3,4"]


def graded(seed, rows=400):
    """Simulated, with proportional odds."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 2))
    return x, np.digitize(x @ [1, 0.5] + rng.logistic(size=rows), [-1, 0.5, 2])


def test_multinomial_ratios_are_those_of_r_against_the_commonest_class(medsel, thyroid):
    terms = medsel("regress", *thyroid, "--term=thyroxin", "--json")["terms"]
    assert [(row["class"], row["against"]) for row in terms] == [("hyperthyroid", "normal"), ("hypothyroid", "normal")]
    assert np.log([row["ratio"] for row in terms]) == pytest.approx([1.052326, -2.078993], abs=1e-6)
    table = pd.read_csv(thyroid[0])
    codes = pd.Index(["normal", "hyperthyroid", "hypothyroid"]).get_indexer(table["function"])
    theirs = MNLogit(codes, add_constant(table["thyroxin"].to_numpy())).fit(disp=0)
    assert np.log([row["ratio_low"] for row in terms]) == pytest.approx(theirs.conf_int()[:, 1, 0])


def test_another_class_can_be_the_reference(medsel, thyroid, grades):
    terms = medsel("regress", *thyroid, "--term=thyroxin", "--reference=function=hypothyroid", "--json")["terms"]
    logs = {row["class"]: np.log(row["ratio"]) for row in terms}
    assert logs == pytest.approx({"hyperthyroid": 1.052326 + 2.078993, "normal": 2.078993}, abs=2e-6)
    assert "no reference class" in medsel("regress", *grades, "--term=age", "--reference=disease_grade=1", fails=True)


def test_ordered_ratios_are_those_of_r(medsel, grades):
    found = medsel("regress", *grades, "--term=age", "--term=st_depression", "--added=max_heart_rate", "--json")
    assert np.log([row["ratio"] for row in found["terms"]]) == pytest.approx([0.0350247, 0.8133348], abs=1e-7)
    table = pd.read_csv(grades[0])
    smaller, larger = (
        OrderedModel(table["disease_grade"], table[names], distr="logit").fit(method="newton", disp=0)
        for names in (["age", "st_depression"], ["age", "st_depression", "max_heart_rate"])
    )
    lows = np.log([row["ratio_low"] for row in found["terms"]])
    assert lows == pytest.approx(smaller.conf_int()[0][:2].to_numpy(), abs=1e-5)
    [added] = found["added"]
    assert added["chi_squared"] == pytest.approx(2 * (larger.llf - smaller.llf))
    assert added["auc_gain_low"] < added["auc_gain"] < added["auc_gain_high"]


def test_the_saved_model_has_the_thresholds_and_risks_of_r(grades, tmp_path):
    table = pd.read_csv(grades[0])
    X, y = table[["age", "st_depression"]], pd.Series(pd.Categorical(table["disease_grade"], ordered=True))
    save_model(RegressionClassifier().fit(X, y), tmp_path / "model.json")
    at_most = load_model(tmp_path / "model.json").predict_proba(X).cumsum(axis=1)[:, :-1]
    log_odds = np.array([2.895912, 3.911181, 4.805018, 6.461187]) - (X @ [0.0350247, 0.8133348]).to_numpy()[:, None]
    assert at_most == pytest.approx(1 / (1 + np.exp(-log_odds)), abs=1e-5)


def test_a_saved_multinomial_model_has_the_risks_of_statsmodels(tmp_path):
    X, y = planted(ordered=False)
    X, y = X[["a", "noise"]], y.astype(str)
    save_model(RegressionClassifier().fit(X, y), tmp_path / "model.json")
    theirs = MNLogit(y, add_constant(X)).fit(disp=0).predict()
    assert load_model(tmp_path / "model.json").predict_proba(X) == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("ordered", [False, True])
def test_a_weight_of_two_is_a_row_twice_and_the_derivatives_are_right(ordered):
    x, y = graded(0, rows=80)
    times = 1 + np.arange(80) % 2
    once = outcome(y, range(4), ordered)
    weighted, repeated = fit(x, once, times), fit(x.repeat(times, 0), outcome(y.repeat(times), range(4), ordered))
    assert weighted.slopes == pytest.approx(repeated.slopes)
    assert weighted.covariance == pytest.approx(repeated.covariance)
    likelihood = likelihood_for(once)(x, once, times)
    at = likelihood.start + np.linspace(0.3, 0, len(likelihood.start))
    assert likelihood.gradient(at) == pytest.approx(approx_fprime(at, likelihood.value), abs=1e-4)
    assert likelihood.information(at) == pytest.approx(-approx_fprime(at, likelihood.gradient), abs=1e-4)
    assert likelihood.penalty_gradient(at) == pytest.approx(Likelihood.penalty_gradient(likelihood, at), abs=1e-6)


@pytest.mark.parametrize("ordered", [False, True])
def test_separated_classes_get_finite_ratios(ordered):
    found = fit(np.arange(30.0)[:, None], outcome(np.arange(30) // 10, range(3), ordered))
    assert found.separating.all() and (found.slopes > 0).all() and (found.slopes < 10).all()


@pytest.mark.parametrize("ordered", [False, True])
def test_one_far_value_is_not_taken_for_separation(ordered):
    x, y = graded(0)
    usual = fit(x, outcome(y, range(4), ordered))
    found = fit(np.vstack([x, [[900, 0]]]), outcome([*y, 3], range(4), ordered))
    assert not found.separating.any() and found.slopes == pytest.approx(usual.slopes, abs=1e-4)


def test_brants_test_keeps_its_level_and_finds_a_slope_that_differs():
    studies = [graded(seed) for seed in range(40)]
    level = [brant_p(x, outcome(y, range(4), True), [[0], [1]]) for x, y in studies]
    assert np.mean(np.less(level, 0.05)) < 0.1 and np.mean(level) == pytest.approx(0.5, abs=0.1)
    x, y = studies[0]
    only_at_the_top = np.random.default_rng(1).normal(size=len(y)) + 1.5 * (y == 3)
    assert brant_p(np.column_stack([x, only_at_the_top]), outcome(y, range(4), True), [[2]])[0] < 0.001
