from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy.special import expit

from medsel_core.errors import InputError
from medsel_core.outcomes.timed import Timed
from medsel_core.workflows.regress.analysis import regress
from medsel_core.workflows.regress.plan import Plan
from tests.cohorts import cohort_of


def study(patients=300, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"age": rng.normal(60, 10, patients), "marker": rng.lognormal(size=patients)})
    X["ward"] = rng.choice(["a", "b", "c"], patients)
    X["noise"] = rng.normal(size=patients)
    risk = expit(0.06 * (X.age - 60) + np.log(X.marker) + (X.ward == "c") - 0.5)
    return X, (rng.random(patients) < risk).to_numpy()


def logit(formula, X, y, **options):
    return smf.logit(f"y ~ {formula}", X.assign(y=y * 1)).fit(disp=0, **options)


def limits(ratio):
    return ratio.estimate.value, ratio.estimate.low, ratio.estimate.high


def expected(peer, name, per=1):
    return approx(np.exp(per * np.array([peer.params[name], *peer.conf_int().loc[name]])), rel=1e-6)


def test_units_logs_and_reference_levels():
    X, y = study()
    plan = Plan(
        ("age", "log(marker)", "ward", "noise"), per=(("age", "10"), ("noise", "SD")), reference=(("ward", "B"),)
    )
    age, marker, a, c, noise = regress(cohort_of(X, y), plan).ratios.rows
    peer = logit("age + np.log(marker) + C(ward, Treatment('b')) + noise", X, y)
    assert limits(age.adjusted) == expected(peer, "age", 10)
    assert limits(marker.adjusted) == expected(peer, "np.log(marker)")
    assert limits(c.adjusted) == expected(peer, "C(ward, Treatment('b'))[T.c]")
    assert limits(noise.adjusted) == expected(peer, "noise", X.noise.std())
    assert limits(age.crude) == expected(logit("age", X, y), "age", 10)
    assert (a.contrast.level, c.contrast.level) == ("a", "c")


def test_a_spline_is_the_natural_one_through_harrells_knots():
    X, y = study()
    [curve] = regress(cohort_of(X, y), Plan(("spline(marker)",))).ratios.curves
    low, *inner, high = X.marker.quantile([0.05, 0.35, 0.65, 0.95]).tolist()
    peer = logit(f"cr(marker, knots={inner}, lower_bound={low}, upper_bound={high}) - 1", X, y)
    odds = 1 / (1 / peer.predict(pd.DataFrame({"marker": [curve.median, *curve.values]})).to_numpy() - 1)
    assert [each.value for each in curve.ratios] == approx(odds[1:] / odds[0], rel=1e-5)


def test_rows_of_one_patient_are_clustered():
    X, y = study(120)
    patient = np.repeat(np.arange(120), 3)
    X, y = X.iloc[patient].reset_index(drop=True), y[patient]
    X["age"] += np.random.default_rng(1).normal(size=len(X))
    found = regress(cohort_of(X, y, patient), Plan(("age",), rank=True))
    options = {"groups": patient, "use_correction": False}
    peer = logit("age", X, y, cov_type="cluster", cov_kwds=options)
    value, _, high = np.log(limits(found.ratios.rows[0].adjusted))
    assert (high - value) / 1.959964 == approx(peer.bse["age"] * (120 / 119) ** 0.5, rel=1e-5)
    assert found.ranked[0].test.chi_squared is None


def test_separation_gets_firths_ratio_which_adds_a_half_to_each_cell():
    X = pd.DataFrame({"sign": ["no"] * 50 + ["yes"] * 8, "other": np.arange(58) % 7 + np.arange(58) / 100})
    y = np.array([False] * 30 + [True] * 28)
    found = regress(cohort_of(X, y), Plan(("sign",))).ratios
    assert found.rows[0].adjusted.estimate.value == approx((8.5 / 0.5) / (20.5 / 30.5), rel=1e-5)
    assert any("Separation" in caution and "sign" in caution for caution in found.cautions)


def test_collinearity_and_few_events_are_named():
    X, y = study(60)
    X["sum"], X["near"] = X.age + X.marker, X.age + X.noise
    with pytest.raises(InputError, match="age, marker and sum are collinear"):
        regress(cohort_of(X, y), Plan(("age", "ward", "marker", "sum")))
    said = " ".join(regress(cohort_of(X, y), Plan(("age", "near", "ward"))).ratios.cautions)
    assert "nearly the same as age and near" in said and "Too few events" in said


def test_imputation_undoes_the_bias_of_complete_cases_and_is_seeded():
    X, y = study(2000)
    terms = ("age", "log(marker)", "ward")
    truth = [np.log(row.adjusted.estimate.value) for row in regress(cohort_of(X, y), Plan(terms)).ratios.rows]
    rng = np.random.default_rng(2)
    X.loc[y & (X.age > 60) & (rng.random(len(X)) < 0.7), "marker"] = np.nan
    X.loc[rng.random(len(X)) < 0.2, "ward"] = None
    first, again = (regress(cohort_of(X, y), Plan(terms, imputations=5)).ratios.rows for _ in range(2))
    assert [np.log(row.adjusted.estimate.value) for row in first] == approx(truth, abs=0.2)
    assert np.log(first[0].adjusted.estimate.value) == approx(truth[0], abs=0.01)
    assert limits(first[0].complete_case) == expected(logit("age + np.log(marker) + ward", X, y), "age")
    assert np.log(first[0].complete_case.estimate.value) < truth[0] - 0.03
    assert [row.adjusted for row in first] == [row.adjusted for row in again]


def test_no_level_takes_the_place_of_a_reference_that_the_complete_cases_lack():
    X, y = study()
    X.loc[X.ward == "a", "marker"] = np.nan
    cohort, plan = cohort_of(X, y), Plan(("ward", "marker"), imputations=2)
    assert [row.complete_case.estimate.value for row in regress(cohort, plan).ratios.rows[:2]] == [None, None]
    a, b, _ = regress(cohort, replace(plan, reference=(("ward", "c"),))).ratios.rows
    peer = logit("C(ward, Treatment('c')) + marker", X[X.ward != "a"], y[X.ward != "a"])
    assert a.complete_case.estimate.value is None
    assert limits(b.complete_case) == expected(peer, "C(ward, Treatment('c'))[T.b]")


def test_a_ratio_is_never_per_more_than_patients_differ_by():
    X, y = study()
    X["age"] /= 1000
    [row] = regress(cohort_of(X, y), Plan(("age",))).ratios.rows
    assert (row.contrast.text, limits(row.adjusted)) == ("per 0.01", expected(logit("age", X, y), "age", 0.01))


def test_ranking_judges_each_marker_on_its_own_rows():
    X, y = study()
    X.loc[::5, "marker"] = np.nan
    ranked = regress(cohort_of(X, y), Plan(("age",), rank=True)).ranked
    for each in ranked:
        has = X[each.name].notna().to_numpy()
        larger, smaller = (logit(terms, X[has], y[has]) for terms in (f"age + {each.name}", "age"))
        assert each.test.chi_squared == approx(2 * (larger.llf - smaller.llf), abs=1e-6)
    holm = sm.stats.multipletests([each.test.p for each in ranked], method="holm")[1]
    assert [each.p_holm for each in ranked] == approx(holm)


def test_a_timed_ranking_is_that_of_full_cox_fits():
    X, y = study()
    X.loc[::5, "marker"] = np.nan
    days = np.ceil(np.random.default_rng(1).exponential(30, len(y)))
    cohort = replace(cohort_of(X.drop(columns="ward"), y), outcomes=Timed.by(10, days, y * 1))
    ranked = regress(cohort, Plan(("age",), rank=True)).ranked
    assert len(ranked) == 2
    for each in ranked:
        has = X[each.name].notna().to_numpy()
        fits = (sm.PHReg(days[has], X.loc[has, terms], y[has], ties="efron") for terms in (["age", each.name], ["age"]))
        larger, smaller = (each.fit().llf for each in fits)
        assert each.test.chi_squared == approx(2 * (larger - smaller), abs=1e-6)


def test_subgroups_come_from_one_model_with_one_test():
    X, y = study()
    [groups] = regress(cohort_of(X, y), Plan(("age", "noise"), subgroups=("ward",))).subgroups
    apart, common = logit("ward + ward:age + noise", X, y), logit("ward + age + noise", X, y)
    assert [each.ratio.value for each in groups.within] == approx(np.exp(apart.params.filter(like=":age")).tolist())
    assert (groups.interaction.chi_squared, groups.interaction.freedom) == (approx(2 * (apart.llf - common.llf)), 2)


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        (Plan(("log(noise)",)), "no logarithm"),
        (Plan(("spline(ward)",)), "is a category"),
        (Plan(("age", "log(age)")), "same measurement"),
        (Plan(("agee",)), "not among the predictors"),
        (Plan(("age",), added=("age",)), "already in the base"),
        (Plan(("age",), per=(("age", "0"),)), "above 0"),
        (Plan(("age",), reference=(("age", "1"),)), "not a term with levels"),
        (Plan(("age",), subgroups=("noise",)), "too many values"),
    ],
)
def test_a_slip_is_refused_in_words(plan, said):
    with pytest.raises(InputError, match=said):
        regress(cohort_of(*study(60)), plan)
