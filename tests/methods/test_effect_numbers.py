"""J, E, the differences and the search, against the definitions, R and statsmodels."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from medsel_core import effectiveness, read_table
from medsel_core.progress import Monitor, Stopped, watched_by
from medsel_core.search.floating import two_forward_one_back
from medsel_core.stats.groups.difference import adjusted_differences
from medsel_core.stats.groups.scatter import CorrelatedCriterion, Scatter, TraceCriterion
from tests.programmes import QUICK, TRIAL, analysed, pairs_of, programme


def ancova(after, before, treated):
    return adjusted_differences(after, before, treated[:, None], np.empty((len(after), 0)))[0]


def textbook_j(values, treated, correlated):
    groups = [values[treated], values[~treated]]
    within = sum(len(g) / len(values) * np.atleast_2d(np.cov(g, rowvar=False, bias=True)) for g in groups)
    mixture = np.atleast_2d(np.cov(values, rowvar=False, bias=True))
    if correlated:
        return 1 + np.trace(np.linalg.solve(within, mixture - within))
    return np.trace(mixture) / np.trace(within)


def plain_walk(merit, items):
    """The search, one subset at a time."""
    held, path = frozenset(), []
    while not path or max(map(len, path)) < items:
        for grows in (True, True, False):
            held = max((held ^ {item} for item in range(items) if (item not in held) == grows), key=merit)
            path.append(held)
    return path


def test_best_subset_of_each_size_in_the_worked_example():
    criterion = TraceCriterion(np.array([[4, 2, 0.1, 10]]), np.array([[1, 1, 0.2, 100]]))
    walk = two_forward_one_back(criterion.neighbours, 1, 4, 4)
    steps = walk.best_steps()[:, 0]
    assert [list(np.flatnonzero(walk.members[step, 0]) + 1) for step in steps] == [[1], [1, 3], [1, 2, 3], [1, 2, 3, 4]]
    assert walk.merits[steps, 0] == approx([5, 4.41667, 3.77273, 1.15753], abs=5e-6)
    assert list(walk.sizes) == [1, 2, 1, 2, 3, 2, 3, 4, 3]


@given(st.integers(0, 10**6), st.integers(2, 5), st.booleans())
def test_searches_in_step_walk_as_each_would_alone(seed, items, correlated):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(20, items)) @ rng.normal(size=(items, items)) + rng.normal(size=(20, items))
    labellings = rng.permuted(np.tile(np.arange(20) < 8, (2, 1)), axis=1)
    scatter = Scatter.of(values, labellings * 1.0, ~labellings * 1.0)
    criterion = CorrelatedCriterion(values, scatter) if correlated else TraceCriterion(scatter.gap**2, scatter.within)
    walk = two_forward_one_back(criterion.neighbours, 2, items, items)
    for search, treated in enumerate(labellings):

        def merit(subset, treated=treated):
            return textbook_j(values[:, sorted(subset)], treated, correlated)

        path = plain_walk(merit, items)
        assert [set(np.flatnonzero(members)) for members in walk.members[:, search]] == path
        assert walk.merits[:, search] == approx(list(map(merit, path)))
        best = [max(merit(subset) for subset in path if len(subset) == size + 1) for size in range(items)]
        assert walk.merits[walk.best_steps()[:, search], search] == approx(best)


def test_the_step_back_drops_a_measure_that_two_others_explain():
    rng = np.random.default_rng(0)
    treated = np.arange(400) < 200
    shared, own = rng.normal(size=400) * 3, rng.normal(size=(3, 400))
    after = [treated + own[0], treated + shared + 0.2 * own[1], shared + 0.2 * own[2]]
    study = programme(0, 3, arms=(200, 200)).assign(**{f"m{j}_post": values for j, values in enumerate(after)})
    assert [subset.names for subset in analysed(study, criterion="correlated").search.best[:2]] == [
        ("m0",),
        ("m1", "m2"),
    ]


@pytest.mark.parametrize(("moved", "direction", "difference"), [((9, 11), "higher", 4), ((1, 3), "lower", -4)])
def test_e_has_no_sign(moved, direction, difference):
    study = pd.DataFrame({"arm": ["school"] * 2 + ["usual"] * 2, "x_pre": [5, 7, 5, 7], "x_post": [*moved, 5, 7]})
    (found,) = analysed(study).records()
    assert (found["j_before"], found["e"], found["adjusted_difference"]) == approx((1, 5, difference))
    assert (found["direction"], found["verdict"]) == (direction, "too few patients")


def test_the_periodontal_trial_agrees_with_r(shared):
    """From lm, with HC3 written out, and from manova's Hotelling-Lawley trace."""
    trial = read_table(shared / "cohorts" / "opt_periodontal_visits.csv")
    result = effectiveness(trial, **TRIAL, **QUICK, criterion="correlated")
    frame = result.to_frame()
    depth = frame.loc["pocket_depth_mm"]
    assert len(frame) == 12 and depth.n == 659
    assert list(depth[["j_before", "j_after", "e"]]) == approx([1.0000405, 1.1713776, 1.1713301], abs=5e-8)
    assert list(depth.filter(like="adjusted")) == approx([-0.385828045863, -0.436675795962, -0.334980295763], rel=1e-9)
    assert list(depth.filter(like="in_differences")[:3]) == approx([-0.388731508112, -0.450770448348, -0.326692567877])
    assert (depth.p / 1.85756223488e-43, frame.p["serum_crp"]) == approx((1, 0.331443306430))
    everything = result.search.best[-1]
    assert result.search.patients == 557
    assert (everything.j_before, everything.j_after) == approx((1.01382279193, 2.09553675195), rel=1e-7)


def test_differences_and_holm_agree_with_statsmodels():
    from statsmodels.regression.linear_model import OLS
    from statsmodels.stats.multitest import multipletests

    study = programme(1, 3, effect=0.4, gap=0.3, arms=(9, 20))
    frame, treated = analysed(study).to_frame(), (study.arm == "school").to_numpy(float)
    for (first, second), (_, ours) in zip(pairs_of(study), frame.iterrows(), strict=True):
        X = np.column_stack([treated, np.ones(29), study[first]])
        for name, y, columns in (("adjusted", study[second], 3), ("in_differences", study[second] - study[first], 2)):
            fit = OLS(y.to_numpy(), X[:, :columns]).fit(cov_type="HC3", use_t=True)
            assert list(ours.filter(like=name)[:3]) == approx([fit.params[0], *fit.conf_int()[0]])
        pooled = ancova(study[second].to_numpy(), study[first].to_numpy(), treated > 0).p_pooled
        assert pooled == approx(OLS(study[second].to_numpy(), X).fit().pvalues[0])
    assert list(frame.p_holm) == approx(multipletests(frame.p, method="holm")[1])


def test_a_patient_alone_at_their_baseline_has_no_say():
    after, treated, before = np.random.default_rng(0).normal(size=20), np.arange(20) % 2 == 0, np.eye(20)[0]
    alone, without = (
        ancova(after, before, treated),
        ancova(after[1:], before[1:], treated[1:]),
    )
    assert (alone.estimate.low, alone.p) == approx((without.estimate.low, without.p))


def test_the_interval_of_e_agrees_with_scipy():
    from scipy.stats import bootstrap

    study = programme(2, 1, effect=1.0)
    values, treated = study[["m0_pre", "m0_post"]].to_numpy(), (study.arm == "school").to_numpy()

    def e(one, other, axis):
        drawn = values[np.concatenate([one, other], axis=axis)]
        j = drawn.var(-2) * 69 / (36 * values[one].var(-2) + 33 * values[other].var(-2))
        return j[..., 1] / j[..., 0]

    rows = np.flatnonzero(treated), np.flatnonzero(~treated)
    expected = bootstrap(rows, e, method="percentile", rng=0).confidence_interval
    ours = analysed(study, resamples=10_000).measures[0].e
    assert (ours.low, ours.high) == approx(tuple(expected), rel=0.02)


def test_the_permutation_p_agrees_with_trying_every_labelling():
    study = programme(3, 2, effect=0.8, arms=(5, 5))
    before, after = (study.filter(like=visit).to_numpy() for visit in ("_pre", "_post"))
    before, after = before / before.std(axis=0), after / before.std(axis=0)

    def largest_e(members):
        treated = np.isin(np.arange(10), members)
        single = max([0], [1], key=lambda subset: textbook_j(after[:, subset], treated, False))
        j = [
            [textbook_j(values[:, subset], treated, False) for values in (before, after)] for subset in (single, [0, 1])
        ]
        return max(second / first for first, second in j)

    every = np.array([largest_e(members) for members in combinations(range(10), 5)])
    search = analysed(study, permutations=10_000, randomised=True).search
    assert search.winner.e == approx(every[0])
    assert search.p == approx((every >= every[0] - 1e-9).mean(), abs=0.015)


def test_a_measure_entered_twice_adds_nothing_when_correlation_is_allowed_for():
    study = programme(4, 3, effect=0.5)
    doubled = study.assign(lb_pre=study.m0_pre * 2.2, lb_post=study.m0_post * 2.2)
    once, twice = (analysed(each, criterion="correlated").search.best for each in (study, doubled))
    assert [subset.j_after for subset in twice] == approx([subset.j_after for subset in (*once, once[-1])])


def test_stop_ends_the_analysis():
    with watched_by(Monitor()) as monitor, pytest.raises(Stopped):
        monitor.stop.set()
        analysed(programme(0))
