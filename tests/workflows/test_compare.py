"""The comparison, the sweep and the cluster."""

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from medsel_core import InputError, LogisticClassifier, PanelClassifier
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import Monitor, watched_by
from medsel_core.settings import declared
from medsel_core.stats.calibration import calibration_line, calibration_points, net_benefit
from medsel_core.validation.crossvalidation import auc_among
from medsel_core.validation.folds import patient_folds
from medsel_core.views.compare import statements
from medsel_core.views.sweep.statements import suggested_values
from medsel_core.views.yes_no.tables import subgroup_table
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.compare import compare, permutation_test
from medsel_core.workflows.result import run
from medsel_core.workflows.sweep import sweep
from tests.cohorts import cohort_of, example_cohort, planted

QUICK = [METHODS[name] for name in ("cutoff", "panel", "logistic")]
RISK = (np.arange(40) * 37 % 97 + 1) / 99
OUTCOMES = YesNo.of((np.arange(40) * 53 % 89) / 89 < RISK)


def test_decision_curves_are_those_of_dcurves():
    thresholds = np.array([0.05, 0.2, 0.35, 0.5, 0.8])  # dcurves 1.1.7, dca()
    assert net_benefit(RISK, OUTCOMES, thresholds) == approx([0.476315789, 0.39375, 0.265384615, 0.175, -0.05])
    assert net_benefit(np.ones(40), OUTCOMES, thresholds) == approx([0.5, 0.40625, 0.269230769, 0.05, -1.375])


def test_calibration_intercept_and_slope_are_rs():
    assert calibration_line(RISK, OUTCOMES) == approx((0.2189906972, 0.4352611647))


@pytest.mark.parametrize("noise", [3, 400])
def test_the_yardstick_is_as_good_as_scikit_learns_best_penalty(noise):
    (X, y), (new_X, new_y) = (planted(seed, n, noise, (0.6,) * 8) for seed, n in ((0, 150), (1, 2000)))
    theirs = max(
        roc_auc_score(new_y, LogisticRegression(alpha=ridge).fit(X, y).decision_function(new_X))
        for ridge in (100, 10, 1)
    )
    assert roc_auc_score(new_y, LogisticClassifier().fit(X, y).predict_proba(new_X)[:, 1]) > theirs - 0.015


def test_on_noise_every_method_is_near_chance_and_the_sentence_says_so(one_round):
    studies = [compare(cohort_of(*planted(seed, patients=150, noise=6, shifts=()))) for seed in range(4)]
    for name in METHODS:
        assert np.mean([study.auc(name).value for study in studies]) == approx(0.5, abs=0.06)
    for comparison in studies:
        assert statements.recommendation(comparison, 0.02).startswith("Nothing here is shown to be better than chance")
    folds = [[fold.test.tolist() for fold in result.validation.folds] for result in comparison.results.values()]
    assert all(each == folds[0] for each in folds)


def test_the_simplest_model_within_the_margin_is_recommended():
    comparison = compare(cohort_of(*planted(0, patients=300, noise=3, shifts=(1.5, 1.0))), QUICK)
    assert (comparison.recommended(0.02), comparison.recommended(0.2)) == ("panel", "cutoff")
    assert comparison.differences()["cutoff"].high < 0
    assert "nothing here is shown to beat logistic regression" in statements.recommendation(comparison, 0.02)
    assert permutation_test(comparison, 4).p == 1 / 5


def test_a_failing_or_stopped_method_leaves_the_others(monkeypatch):
    cohort = cohort_of(*planted(0, patients=40))
    monkeypatch.setattr(PanelClassifier, "_learn", lambda *_: 1 / 0)
    comparison = compare(cohort, QUICK)
    assert list(comparison.results) == ["cutoff", "logistic"]
    assert "ZeroDivisionError" in statements.cautions(comparison)[0]
    assert "few cases for so many candidates" in statements.cautions(comparison)[1]

    with watched_by(Monitor()) as monitor:
        monkeypatch.setattr(PanelClassifier, "_learn", lambda *_: monitor.stop.set() or 1 / 0)
        stopped = compare(cohort, QUICK)
    assert list(stopped.results) == ["cutoff"]
    assert "stopped" in stopped.failures["logistic"]


def test_subgroups_show_where_a_model_fails():
    X, y = planted(0, patients=400, noise=1, shifts=(2,))
    X["site"] = np.repeat(["north", "south"], 200)
    X.loc[200:, "signal0"] = np.random.default_rng(1).normal(1, size=200)
    table = subgroup_table(compare(cohort_of(X, y), QUICK[:1]), "site")
    assert [float(text.split()[0]) for text in table["AUC"]] == approx([0.92, 0.5], abs=0.07)


def test_held_out_risks_are_ranked_only_within_their_fold():
    """A yes/no finding has the AUC (sensitivity + specificity) / 2, and only two risks."""
    whole = example_cohort()
    X, y = whole.X[["exercise angina", "sex"]], whole.outcomes.ill
    cohort = cohort_of(X, y)
    result = run(METHODS["cutoff"], cohort, {"marker": "exercise angina"})
    women, has_angina = (X.sex == "female").to_numpy(), (X["exercise angina"] == "yes").to_numpy()
    area = auc_among(result.validation, cohort.outcomes, women)
    assert area.value == approx(roc_auc_score(y[women], has_angina[women]), abs=0.01)
    held_out = result.validated.assessment
    predicted, observed, patients = calibration_points(held_out.risk, cohort.outcomes, held_out.fold)
    assert np.average(abs(predicted - observed), weights=patients) < 0.04


def test_a_sweep_is_the_same_as_fitting_each_fold_by_hand():
    cohort = example_cohort()
    swept = sweep(METHODS["panel"], cohort, {"max_markers": ["1", "3"], "clip": [0, 0.1]}, seeds=2, with_shuffled=True)
    X, y = cohort.X, cohort.outcomes.ill
    by_hand = [
        roc_auc_score(
            y[test],
            PanelClassifier(max_markers=3, clip=0).fit(X.iloc[train], y[train]).predict_proba(X.iloc[test])[:, 1],
        )
        for train, test in patient_folds(cohort.outcomes, 5)
    ]
    assert swept.runs.query("max_markers == 3 and clip == 0 and seed == 0").validated_auc.item() == approx(
        np.mean(by_hand)
    )
    assert len(swept.runs) == 8
    assert swept.runs.shuffled_auc.mean() == approx(0.5, abs=0.06)


def test_a_bad_sweep_is_refused_before_any_work(medsel, cleveland, monkeypatch):
    monkeypatch.setattr(PanelClassifier, "_learn", None)
    assert "choose from" in medsel("sweep", "panel", *cleveland, "--vary", "size=1,2", fails=True)
    assert "from 1 to 30" in medsel("sweep", "panel", *cleveland, "--vary", "max_markers=1,99", fails=True)
    assert "2 to 12 levels" in medsel("compare", *cleveland, "--subgroup", "age (years)", fails=True)
    with pytest.raises(InputError, match="one or two settings"):
        sweep(METHODS["panel"], example_cohort(), {})


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_suggested_value_is_allowed(method):
    for setting in declared(method.estimator).values():
        if not setting.columns:
            assert [setting.parse(value) for value in suggested_values(setting)] == suggested_values(setting)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two worker processes, on loopback."""
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, local_directory=str(tmp_path), **options
    ) as started:
        yield started


def test_a_cluster_gives_the_local_results(medsel, cluster, tmp_path, one_round):
    X, y = planted(0, patients=60, noise=2)
    X.assign(ill=y).to_csv(tmp_path / "study.csv", index=False)
    study = [tmp_path / "study.csv", "--outcome", "ill", "--positive", "1", "--json"]
    for command in (["compare", *study, "--permutations", 2], ["sweep", "panel", *study, "--vary", "max_markers=1,2"]):
        done = cluster.scheduler.n_tasks
        assert medsel(*command, "--scheduler", cluster.scheduler_address) == medsel(*command)
        assert cluster.scheduler.n_tasks > done
