"""Statistics against R (pROC, stats), the papers and brute force."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import gaussian_kde, norm
from sklearn.metrics import roc_auc_score

from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import logistic_line
from medsel_core.stats.delong import auc_interval, paired_test, rank_p
from medsel_core.stats.diagnostic import TwoByTwo
from medsel_core.stats.markers.cutoffs import cutoff_interval, optimal_cutoffs
from medsel_core.stats.markers.density import density
from medsel_core.stats.markers.integral import IntegralCurves
from medsel_core.stats.multiplicity import holm
from medsel_core.stats.roc import Tally, auc
from medsel_core.wording import percent, two_places

CASES, CONTROLS = [3.1, 4.5, 4.5, 6, 7.2, 8, 2.2, 9.5], [1, 2.2, 3.1, 4.5, 2, 5, 0.5, 3.3, 6.1]
group = st.lists(st.integers(0, 12), min_size=2, max_size=25)


def scored(cases, controls):
    return np.array([*cases, *controls], dtype=float), YesNo.of(np.repeat([1, 0], [len(cases), len(controls)]))


def curves(cases, controls):
    tally = Tally.of(*scored(cases, controls))
    return IntegralCurves(tally.values, tally.well, tally.ill)


@pytest.fixture
def asah(shared):
    table = pd.read_csv(shared / "cohorts" / "asah.csv")
    return table, YesNo.of(table.outcome == "Poor")


def test_integral_curves_of_the_worked_example():
    found = curves(range(3, 8), range(1, 6))
    assert (found.critical_value, found.alpha) == approx((4, 0.3))
    assert found.risk_zone == approx((3.25, 4.75))
    assert found.intermediate_band == approx((2.75, 5.25))


def test_integral_curves_of_two_normals():
    z = norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    found = curves(z + 1, z[::2])
    assert found.alpha == approx(0.3085, abs=1e-4)
    assert found.risk_zone == approx((0.021, 0.979), abs=1e-3)


@given(group, group)
def test_memberships_sum_to_one_and_risk_leads_only_in_its_zone(cases, controls):
    found, x = curves(cases, controls), np.linspace(-3, 15, 181) + 1e-4
    share = found.memberships(x)
    assert sum(share.values()) == approx(1)
    low, high = found.risk_zone
    leads = share["risk"] > np.maximum(share["healthy"], share["disease"]) + 1e-9
    assert ((low <= x) & (x <= high))[leads].all()
    assert np.subtract(*found.at(found.critical_value)) == approx(0, abs=1e-9)


def test_v_ave_is_the_papers():
    assert TwoByTwo(tn=47, fp=23, fn=28, tp=53).v_ave.value == approx(0.662, abs=5e-4)


@pytest.mark.parametrize(
    ("marker", "expected"),
    [
        ("s100b", (0.7313686, 0.6301182, 0.8326189, 0.205, 0.6341463, 0.8055556)),
        ("ndka", (0.6119580, 0.5012450, 0.7226710, 11.08, 0.7073171, 0.5138889)),
        ("wfns", (0.8236789, 0.7485349, 0.8988228, 3.5, 0.6341463, 0.8333333)),
    ],
)
def test_auc_interval_and_youden_cutoff_are_procs(asah, marker, expected):
    x, outcomes = asah[0][marker].to_numpy(float), asah[1]
    area, (cutoff,) = auc_interval(x, outcomes), optimal_cutoffs(Tally.of(x, outcomes), "youden")
    table = TwoByTwo.of(x >= cutoff, outcomes)
    found = area.value, area.low, area.high, cutoff, table.sensitivity.value, table.specificity.value
    assert found == approx(expected, abs=1e-7)


@pytest.mark.parametrize(("other", "z", "p"), [("wfns", -2.208984, 0.0271758), ("ndka", 1.390770, 0.1642952)])
def test_paired_delong_is_procs(asah, other, z, p):
    test = paired_test(asah[0].s100b.to_numpy(), asah[0][other].to_numpy(float), asah[1])
    assert (test.z, test.p) == approx((z, p), abs=1e-6)


def test_cutoff_interval_is_near_procs(asah):
    # Over seeds pROC gives 0.115 to 0.12, and 0.5 to 0.51; almost exactly 2.5% of resamples lie above 0.485.
    low, high = cutoff_interval(asah[0].s100b.to_numpy(), asah[1], "youden")
    assert (low, high) == (approx(0.12, abs=0.01), approx(0.5, abs=0.02))


def test_small_sample_figures_are_rs():
    x, outcomes = scored(CASES, CONTROLS)
    assert auc_interval(x, outcomes).low == approx(0.5530807592)
    assert rank_p(x, outcomes) == approx(0.05340697789)
    assert logistic_line(x, outcomes.ill * 1.0, outcomes.weights) == approx((-2.5542006969, 0.5735527614))
    wilson = TwoByTwo(tn=47, fp=23, fn=28, tp=53).sensitivity
    assert (wilson.low, wilson.high) == approx((0.5458937529, 0.7487735047))
    assert holm([0.01, 0.04, 0.03, 0.005, 0.5]) == approx([0.04, 0.09, 0.09, 0.025, 0.5])


@given(group, group)
def test_auc_is_scikit_learns(cases, controls):
    x, outcomes = scored(cases, controls)
    assert auc(x, outcomes) == approx(roc_auc_score(outcomes.ill, x))


@given(group, group, st.integers(0, 99))
def test_copying_any_patients_rows_changes_nothing(cases, controls, seed):
    x, outcomes = scored(cases, controls)
    rows = np.repeat(np.arange(len(x)), np.random.default_rng(seed).integers(1, 6, len(x)))
    once, copied = auc_interval(x, outcomes), auc_interval(x[rows], outcomes.take(rows))
    assert (copied.value, copied.low, copied.high) == approx((once.value, once.low, once.high), abs=1e-6)
    assert rank_p(x[rows], outcomes.take(rows)) == approx(rank_p(x, outcomes))


@given(group, group, st.sampled_from([0.6, 0.9, 1.0]))
def test_cutoff_rules_agree_with_brute_force(cases, controls, target):
    x, outcomes = scored(cases, controls)
    if np.ptp(x) == 0:
        return

    def rates(cut):
        return np.mean(np.array(cases) >= cut), np.mean(np.array(controls) < cut)

    tally, every = Tally.of(x, outcomes), [rates(cut) for cut in np.arange(-0.5, 13)]
    inner = [sum(rates(cut)) for cut in np.unique(x)[1:]]
    assert [sum(rates(cut)) for cut in optimal_cutoffs(tally, "youden")] == approx(
        [j for j in inner if j > max(inner) - 1e-9]
    )
    for held, rule in enumerate(["sensitivity", "specificity"]):
        found = rates(optimal_cutoffs(tally, rule, target)[0])
        assert found[held] >= target
        assert found[1 - held] == max(pair[1 - held] for pair in every if pair[held] >= target)


def test_only_raw_counts_move_with_the_group_sizes():
    z = norm.ppf((np.arange(3000) + 0.5) / 3000)
    tally = Tally.of(*scored(z[1::3] + 2, z))
    equal, dense, counts = (optimal_cutoffs(tally, rule)[0] for rule in ("equal_error", "density", "counts"))
    assert (equal, dense) == approx((1, 1), abs=0.02)
    assert 3 * norm.sf(counts) == approx(norm.cdf(counts - 2), abs=0.005)


def test_density_is_scipys():
    x = np.sort(np.random.default_rng(0).gamma(3, size=200))
    heights = density(x, np.ones(200), 1.0, 6.0)
    assert heights == approx(gaussian_kde(x)(np.linspace(1, 6, len(heights))), abs=1e-3)


def test_a_p_value_is_not_flattered_by_the_search_for_a_cutoff():
    rng, outcomes = np.random.default_rng(0), YesNo.of(np.arange(151) < 81)
    assert np.mean([rank_p(rng.normal(size=151), outcomes) < 0.05 for _ in range(2000)]) == approx(0.05, abs=0.015)


def test_predictive_values_follow_the_clinics_prevalence():
    table = TwoByTwo(tp=753, fn=247, tn=817, fp=183)
    assert table.predictive_values(0.54)[0].value == approx(0.83, abs=0.005)
    assert table.predictive_values(0.10)[0].value == approx(0.31, abs=0.005)
    assert [each.value for each in table.predictive_values(0.5)] == approx([table.ppv.value, table.npv.value])


def test_undefined_has_a_reason_and_is_never_zero():
    table = TwoByTwo(tp=0, fp=0, fn=5, tn=5)
    assert table.ppv.text() == table.predictive_values(0.1)[0].text() == "undefined: nobody tested positive"
    assert table.positive_ratio.value is None


def test_rounding_never_claims_perfection():
    assert (percent(0.998), percent(0.002), percent(1), two_places(0.9998)) == (">99%", "<1%", "100%", "0.999")
