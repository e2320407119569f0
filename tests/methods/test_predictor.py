"""Every predictor is a score, a calibration and a cut."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.special import logit

from medsel_core.methods.cut import Limits
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import move_limits, run
from tests.cohorts import cohort_of, planted

pytestmark = pytest.mark.parametrize("name", METHODS)
QUICK = {
    "cutoff": {"marker": "signal0"},
    "genetic": {"generations": 3, "population_size": 6},
    "neurofuzzy": {"generations": 3, "population_size": 6},
}


@cache
def result_of(name, **limits):
    return run(METHODS[name], cohort_of(*planted(0, patients=80, noise=1)), QUICK.get(name, {}) | limits)


def test_moved_limits_give_what_a_new_run_gives_and_refit_nothing(name, monkeypatch):
    result = result_of(name)
    scores = result.predictor.score(result.cohort.sample.values_for(result.predictor.features))
    limits = Limits(*np.quantile(scores, [0.7, 0.6, 0.8]).tolist())
    afresh = result_of(name, **vars(limits))

    monkeypatch.delattr(METHODS[name].estimator, "_learn")
    moved = move_limits(result, limits)
    assert (moved.predictor, moved.settings, moved.cautions) == (afresh.predictor, afresh.settings, afresh.cautions)
    assert moved.validated.answers == afresh.validated.answers != result.validated.answers
    assert moved.validated.auc == result.validated.auc


def test_recalibration_changes_the_risks_and_no_answer(name):
    result = result_of(name)
    before = result.apparent.assessment
    after = result.predictor.recalibrated(-1, 0.5).assess_sample(result.cohort.sample)
    assert logit(after.risk) == approx(-1 + 0.5 * logit(before.risk))
    assert np.array_equal(after.verdict, before.verdict)


def test_the_docstring_names_every_parameter(name):
    estimator = METHODS[name].estimator
    assert all(f"{parameter} : " in estimator.__doc__ for parameter in estimator().get_params())
