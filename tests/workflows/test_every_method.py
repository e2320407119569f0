"""What every classifier in the catalogue must do."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.utils.estimator_checks import check_estimator

from medsel_core import InputError
from medsel_core.settings import declared, resolve
from medsel_core.views.model.statements import headline
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import fit, run
from tests.cohorts import cohort_of, example_cohort, planted

pytestmark = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)

EXCEPTIONS = {
    "check_classifiers_train": "predict cuts at the model's own threshold, not where the risk passes one half",
}


@pytest.mark.filterwarnings("ignore")
def test_passes_scikit_learns_checks(method):
    outcomes = check_estimator(method.estimator(), expected_failed_checks=EXCEPTIONS, on_fail=None)
    assert [(each["check_name"], each["exception"]) for each in outcomes if each["status"] == "failed"] == []


def test_scores_text_gaps_new_levels_and_far_values_by_column_name(method):
    cohort = example_cohort()
    X, y = cohort.X.astype({"sex": object}), np.where(cohort.outcomes.ill, "ill", "well")
    model = method.estimator(positive="ill").fit(X, y)
    assert (model.predict(X) == y).mean() > 0.65
    assert model.predict_proba(X)[:, 0].mean() == pytest.approx(cohort.outcomes.prevalence, abs=0.03)
    assert np.array_equal(model.predict_proba(X[model.selected_features_[::-1]]), model.predict_proba(X))

    odd = pd.DataFrame({name: [None, 1e9 if X[name].dtype == float else "paced"] for name in X})
    assert np.isfinite(model.predict_proba(odd)).all()
    assert model.decide(odd)[0] is None
    only_one = X[:20].assign(**dict.fromkeys(model.selected_features_[1:], np.nan))
    assert len(model.selected_features_) < 3 or method.name == "rules" or not any(model.decide(only_one))


def test_one_seed_gives_one_result_with_any_number_of_workers(method):
    cohort = cohort_of(*planted(0, patients=60, noise=3))
    first = run(method, cohort)
    fit(method, cohort, seed=1)
    with parallel_config(backend="sequential"):
        second = run(method, cohort)
    assert first.predictor == second.predictor
    assert np.array_equal(first.validated.assessment.risk, second.validated.assessment.risk)


def test_selection_among_noise_validates_near_chance(method):
    results = [run(method, cohort_of(*planted(seed, patients=60, noise=500, shifts=()))) for seed in range(5)]
    assert 0.35 < np.median([result.validated.auc.value for result in results]) < 0.6  # one study has an SD near 0.12
    assert sum("Not shown to be better than chance" in headline(result) for result in results) >= 4


def test_near_copies_of_a_patient_stay_in_one_fold(method, one_round):
    X, y = planted(2, patients=20, noise=5, shifts=())
    patient = np.repeat(np.arange(20), 10)
    copies = X.iloc[patient].reset_index(drop=True) + np.random.default_rng(0).normal(0, 0.01, (200, 5))
    result = run(method, cohort_of(copies, y[patient], patient))
    assert not result.validated.beats_chance
    for fold in result.validation.folds:
        assert not set(patient[fold.test]) & set(np.delete(patient, fold.test))


def test_copying_rows_neither_raises_a_figure_nor_narrows_an_interval(method):
    X, y = planted(3, patients=60, noise=3)
    patient = np.repeat(np.arange(60), 5)
    once, five_times = (
        run(method, c).validated for c in (cohort_of(X, y), cohort_of(X.iloc[patient], y[patient], patient))
    )
    for before, after in ((once.auc, five_times.auc), (once.forced.sensitivity, five_times.forced.sensitivity)):
        assert after.value <= before.value + 0.02
        assert after.high - after.low >= before.high - before.low - 0.02


def test_the_published_preset_fits(method):
    result = fit(method, example_cohort(), resolve(method.estimator, preset="published"))
    assert result.apparent.auc.value > 0.7


def test_a_setting_out_of_range_is_refused_with_the_range(method):
    for name, setting in declared(method.estimator).items():
        if setting.low is not None:
            with pytest.raises(InputError, match=f"{name} must be .* from {setting.low:g} to"):
                method.estimator(**{name: setting.low - 1}).fit(*planted(0, patients=20))


def test_three_cases_get_a_sentence(method):
    X, _ = planted(0, patients=40)
    with pytest.raises(InputError, match="3 with ill, where at least 5 are needed"):
        run(method, cohort_of(X, np.arange(40) < 3))
