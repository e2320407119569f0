"""Ordered scales, whole numbers, and numbers of any size."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from medsel_core import CutoffClassifier, InputError, RoughSetClassifier
from medsel_core.workflows.catalogue import METHODS
from tests.cohorts import planted, two_groups

every_method = pytest.mark.parametrize("name", METHODS)
DIPSTICK = ["neg", "trace", "1+", "2+", "3+", "4+"]


def dipstick(levels):
    return pd.DataFrame({"protein": pd.Categorical(levels, DIPSTICK, ordered=True)})


def dipstick_study():
    """By luck, trace looks safer than neg. Nobody has 4+."""
    ill, well = [3, 1, 8, 20, 8, 0], [34, 24, 14, 7, 1, 0]
    return dipstick([*np.repeat(DIPSTICK, ill), *np.repeat(DIPSTICK, well)]), np.repeat([1, 0], [sum(ill), sum(well)])


@every_method
def test_risk_rises_along_an_ordered_scale(name):
    model = METHODS[name].estimator().fit(*dipstick_study())
    risk = model.predict_proba(dipstick(DIPSTICK))[:, 1]
    assert (np.diff(risk) >= 0).all()
    assert list(model.decide(dipstick(["neg", "3+", "4+"]), all_real=True)) == [0, 1, 1]


@pytest.mark.parametrize("estimator", [CutoffClassifier, RoughSetClassifier])
def test_a_scale_is_cut_in_its_own_words(estimator):
    printed = estimator().fit(*dipstick_study()).describe()
    assert "IF protein is 2+ or more THEN" in printed
    assert "IF protein is trace or less THEN 0" in printed


def test_your_own_cut_of_a_scale_names_a_level():
    assert (
        "protein is 1+ or more"
        in RoughSetClassifier(own_cuts=("protein=1+",), beta=0.3).fit(*dipstick_study()).describe()
    )
    with pytest.raises(InputError, match="one of its levels"):
        RoughSetClassifier(own_cuts=("protein=2",)).fit(*dipstick_study())


@pytest.mark.parametrize("zone", ["risk", "intermediate", "target"])
@pytest.mark.parametrize("sign", [1, -1])
def test_whole_numbers_get_whole_possible_limits_and_keep_their_answers(zone, sign):
    for seed in range(15):
        X, y = planted(seed, patients=60, noise=0, shifts=(1,))
        X = sign * (X * (1 + seed % 3)).round().clip(0)
        whole, shifted = CutoffClassifier(zone=zone).fit(X, y), CutoffClassifier(zone=zone).fit(X + 0.25, y)
        cut = whole.predictor_.cut
        assert {cut.cutoff, *(cut.zone or ())} <= set(np.arange(X.min().item(), X.max().item() + 1))
        assert list(whole.decide(X, all_real=True)) == list(shifted.decide(X + 0.25, all_real=True))
        assert list(whole.predict(X)) == list(shifted.predict(X + 0.25))


def test_no_answer_is_printed_for_a_count_below_zero():
    printed = CutoffClassifier().fit(*two_groups([0] * 30 + [1] * 10 + [2] * 10, [0] * 200 + [1] * 2)).describe()
    assert printed.splitlines()[:2] == ["IF x > 0 THEN 1", "IF x ≤ 0 THEN undecided"]


@pytest.mark.parametrize("rule", ["equal_error", "density"])
def test_one_wild_value_leaves_the_limits_where_they_were(rule):
    X, y = planted(0, noise=0, shifts=(1.7,))
    usual = CutoffClassifier(rule=rule).fit(X + 10, y).predictor_.cut
    X.loc[X.signal0.idxmax()] = 4e12
    wild = CutoffClassifier(rule=rule).fit(X + 10, y).predictor_.cut
    assert wild.zone == usual.zone
    assert wild.cutoff == approx(usual.cutoff, abs=0.1)


@every_method
def test_the_unit_of_a_number_changes_no_risk(name):
    X, y = planted(0, patients=80, noise=1)
    usual, *scaled = (METHODS[name].estimator().fit(X * unit, y).predict_proba(X * unit) for unit in (1, 1e300, 1e-300))
    for risks in scaled:
        assert risks == approx(usual, abs=0.01)
