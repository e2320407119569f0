"""One marker: the faults that users of such tools trip over."""

import operator
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from medsel_core import CutoffClassifier, InputError
from medsel_core.methods.thresholds import RULES, ZONES
from medsel_core.stats.diagnostic import ILL, UNDECIDED, WELL
from medsel_core.views.model.statements import headline, validated_label
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.markers import rank_markers
from medsel_core.workflows.result import fit, run
from tests.cohorts import cohort_of, example_cohort, planted, two_groups


def fitted(cases, controls, **settings):
    return fit(METHODS["cutoff"], cohort_of(*two_groups(cases, controls)), settings)


def test_direction_is_stated_and_can_be_fixed():
    cohort = cohort_of(*two_groups([30, 35, 50], [45, 55, 60]))
    (free,), (fixed,) = rank_markers(cohort), rank_markers(cohort, "higher")
    assert (free.direction, free.auc.value) == ("lower", approx(8 / 9))
    assert (fixed.direction, fixed.auc.value) == ("higher", approx(1 / 9))
    assert fit(METHODS["cutoff"], cohort, {"direction": "higher"}).apparent.auc.value == approx(1 / 9)


@given(st.permutations(range(6)))
def test_a_value_on_the_cutoff_is_positive_in_any_row_order(order):
    X, y = two_groups([2, 2, 3], [1, 2, 2])
    result = fit(METHODS["cutoff"], cohort_of(X.iloc[order], y[order]), {"cutoff": 2, "zone": "none"})
    table = result.apparent.forced
    assert (table.sensitivity.value, table.specificity.value, result.apparent.auc.value) == approx((1, 1 / 3, 7 / 9))
    assert result.apparent.answers.decided == table
    assert "x ≥ 2 " in headline(result)


def test_tied_optima_are_listed_and_never_averaged():
    result = fitted([2.25, 4.25], [0.75, 2.75], rule="youden")
    assert (result.predictor.cut.cutoff, result.predictor.cut.ties) == (1.5, (3.5,))
    assert any("1.5 and 3.5 tie" in note for note in result.notes)


def test_a_useless_marker_has_no_cutoff():
    X, y = two_groups([5] * 4, [5] * 6)
    model = CutoffClassifier().fit(X, y)
    assert model.predict_proba(X)[:, 1] == approx(0.4)
    assert list(model.decide(X)) == [None] * 10
    assert "no useful cut-off" in model.predictor_.summary(cohort_of(*planted(0)).labels)


def test_a_perfect_marker_is_kept_with_a_real_interval_and_a_prompt():
    result = run(METHODS["cutoff"], cohort_of(*two_groups([6.2, 9.1, 7.4, 8.8, 6.9], [1.3, 4.0, 2.2, 3.7, 5.1])))
    for area in (result.apparent.auc, result.validated.auc):
        assert area.value == 1
        assert area.low < 0.8
    assert any("separate perfectly" in note for note in result.notes)


def test_a_zone_includes_both_of_its_limits():
    answers = fitted([3, 5, 7, 9], [1, 2, 4, 6], zone_low=3, zone_high=6).apparent.answers
    assert answers.rows == {WELL: (0, 2), UNDECIDED: (2, 2), ILL: (2, 0)}
    assert answers.coverage.value == 0.5


def test_crossed_target_limits_give_no_zone():
    result = fitted(np.arange(20) + 18.5, np.arange(20) * 1.01, zone="target")
    assert result.predictor.cut.zone is None
    with pytest.raises(InputError, match="lower one first"):
        fitted([3, 5], [1, 4], zone_low=4, zone_high=2)


@pytest.mark.parametrize("rule", ["equal_error", "youden"])
def test_a_small_cutoff_is_printed_whole(rule):
    assert "x ≥ 0.013 " in headline(fitted([0.014, 0.016], [0.011, 0.012], rule="youden"))
    assert 0.012 < fitted([0.014, 0.016], [0.011, 0.012], rule=rule).predictor.cut.cutoff < 0.014


def follow(lines, name, value):
    """What a reader would answer from the printed IF lines."""
    signs = {"=": operator.eq, "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
    answers = []
    for condition, answer in re.findall(r"^IF (.*) THEN (.*)$", lines, re.M):
        parts = condition.replace(name, repr(float(value))).split()
        if all(signs[parts[i]](float(parts[i - 1]), float(parts[i + 1])) for i in range(1, len(parts), 2)):
            answers.append(None if answer == "undecided" else int(answer))
    (answer,) = answers
    return answer


@given(
    st.integers(0, 999), st.sampled_from(list(RULES)), st.sampled_from(list(ZONES)), st.sampled_from([-1e-4, 1, 1e5])
)
def test_the_printed_rule_gives_every_decision(seed, rule, zone, unit):
    X, y = planted(seed, patients=30, noise=0, shifts=(1,))
    X = X.round(seed % 4 + 1) * unit
    model = CutoffClassifier(rule=rule, zone=zone).fit(X, y)
    assert [follow(model.describe(), "signal0", value) for value in X.signal0] == list(model.decide(X))


def test_fit_finds_the_planted_marker():
    assert all(
        CutoffClassifier().fit(*planted(seed, shifts=(1,))).selected_features_ == ["signal0"] for seed in range(10)
    )


def test_the_best_of_many_noise_markers_gives_modest_risks():
    spreads = []
    for seed in range(7):
        X, y = planted(seed, patients=60, noise=200, shifts=())
        spreads.append(CutoffClassifier().fit(X, y).predict_proba(X)[:, 1].std())
    assert np.median(spreads) < 0.05


def test_a_category_is_a_finding_and_a_named_marker_is_not_passed_off_as_validated():
    result = run(METHODS["cutoff"], example_cohort(), {"marker": "thallium scan"})
    assert "thallium scan is fixed defect or reversible defect" in headline(result)
    assert result.cohort.outcomes.patients == 301
    assert validated_label(result) != "Validated"


def test_a_missing_marker_is_undecided():
    model = CutoffClassifier().fit(*two_groups([4, 5, 6], [1, 2, 3]))
    assert list(model.decide(pd.DataFrame({"x": [np.nan, np.inf, 8]}))) == [None, None, 1]


def test_patients_who_were_never_measured_are_not_counted_as_cleared():
    X, y = planted(0, patients=300, noise=1, shifts=(1.2,))
    X.loc[(y == 0) & (X.index % 2 == 0), "signal0"] = np.nan
    picked, named = (run(METHODS["cutoff"], cohort_of(X, y), settings) for settings in ({}, {"marker": "signal0"}))
    assert picked.apparent.forced == named.apparent.forced
    assert picked.validated.unmeasured == approx(X.signal0.isna().sum())


def test_a_strong_finding_beats_a_useless_number_and_two_values_have_no_zone():
    X, y = planted(0, noise=1, shifts=(1.5,))
    for finding in ((X.signal0 > 0.7) * 1.0, np.where(X.signal0 > 0.7, "seen", "absent")):
        model = CutoffClassifier().fit(X.assign(signal0=finding), y)
        assert list(model.decide(X.assign(signal0=finding))) == list(X.signal0 > 0.7)


@pytest.mark.parametrize(
    "settings", [{"rule": "sensitivity", "target": 0.99}, {"cutoff": 3}, {"zone_low": 2, "zone_high": 3}]
)
def test_the_zone_never_contradicts_the_cutoff(settings):
    X, y = planted(0, noise=0, shifts=(1,))
    model = CutoffClassifier(**settings).fit(X, y)
    assert all(answer in (None, call) for answer, call in zip(model.decide(X), model.predict(X), strict=True))


def test_a_stray_word_leaves_a_number_a_number():
    X, y = planted(0, shifts=(1.5,))
    X["signal0"] = [*X.signal0[:-1], "n/a"]
    assert CutoffClassifier().fit(X, y).predictor_.has_scale


@pytest.mark.parametrize(
    ("cases", "controls", "caution"),
    [
        ([0] * 30 + [1] * 10 + [2] * 10, [0] * 200 + [1] * 2, "cannot rule ill out"),
        ([8] * 50 + [9] * 20 + [10] * 3, [*range(1, 8)] * 30 + [10] * 60, "commoner after “undecided” (100%)"),
    ],
)
def test_a_zone_that_is_not_what_it_seems_is_pointed_out(cases, controls, caution):
    result = fit(METHODS["cutoff"], cohort_of(*two_groups(cases, controls)))
    assert any(caution in note for note in result.cautions), result.cautions


def test_a_suspect_value_that_the_model_uses_is_a_caution():
    X, y = two_groups([*range(50, 80), 999], range(30, 61))
    assert "used as they stand, in x" in fit(METHODS["cutoff"], cohort_of(X, y)).cautions[0]
