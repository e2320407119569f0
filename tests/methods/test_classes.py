"""Three or more classes, and ordered grades, from Python."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import cohen_kappa_score, confusion_matrix, roc_auc_score
from sklearn.preprocessing import scale
from sklearn.utils import shuffle

from medsel_core import InputError, PanelClassifier, load_model, save_model
from medsel_core.data.sample import Sample
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.patients import Patients
from medsel_core.stats.classes.confusion import Confusion
from medsel_core.stats.classes.models import ClassModel
from medsel_core.validation.crossvalidation import cross_validate
from medsel_core.workflows.catalogue import METHODS

GRADES = ["slight", "moderate", "grave"]  # not in sorted order
QUICK = {"genetic": {"generations": 3}, "neurofuzzy": {"generations": 3}}


def outcome(values, names, ordered=False):
    return Classes(Patients.of(len(values)), pd.Index(names).get_indexer(values), tuple(map(str, names)), ordered)


def planted(ordered, rows=180):
    rng = np.random.default_rng(0)
    k = rng.integers(3, size=rows)
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["a", "b", "noise"])
    X["a"] += -2.5 * k if ordered else 3 * (k == 1)
    X["b"] += k if ordered else 3 * (k == 2)
    X.loc[:5, "b"] = np.nan
    return X, pd.Series(pd.Categorical.from_codes(k, GRADES, ordered))


def test_the_multinomial_fit_is_that_of_r(shared):
    table = pd.read_csv(shared / "outcomes/thyroid.csv")
    classes = outcome(table["function"], ["normal", "hyperthyroid", "hypothyroid"])
    model = ClassModel.empty(classes, 1e-9).adding(table[["thyroxin"]].to_numpy().T).fitted(1e-14)
    lines = np.column_stack([model.intercepts, model.slopes])
    assert (lines[1:] - lines[0]).ravel() == pytest.approx([-14.470082, 1.052326, 11.512128, -2.078993], rel=1e-4)


def test_the_proportional_odds_fit_is_that_of_r(shared):
    table = pd.read_csv(shared / "cohorts/heart_cleveland.csv")
    grades = outcome(table["disease_grade"], range(5), ordered=True)
    model = ClassModel.empty(grades, 0).adding(table[["age", "st_depression"]].to_numpy().T).fitted(1e-14)
    assert model.slopes[0] == pytest.approx([0.0350247, 0.8133348], rel=1e-4)
    assert -model.intercepts == pytest.approx([2.895912, 3.911181, 4.805018, 6.461187], rel=1e-4)


def test_the_table_and_kappa_are_those_of_scikit_learn():
    rng = np.random.default_rng(1)
    truth = rng.integers(4, size=200)
    answers = (truth + rng.integers(-2, 3, size=200)).clip(-1, 3)
    table, decided = Confusion.of(answers, outcome(truth, range(4), True)), answers >= 0
    assert np.array_equal(table.decided, confusion_matrix(answers[decided], truth[decided]))
    assert table.undecided == (~decided).sum()
    assert table.kappa.value == pytest.approx(cohen_kappa_score(answers[decided], truth[decided], weights="quadratic"))
    assert table.within(1).value == pytest.approx((abs(answers - truth)[decided] <= 1).mean())


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_finds_planted_classes_and_is_saved(method, ordered, tmp_path):
    X, y = planted(ordered)
    model = method.estimator(**QUICK.get(method.name, {})).fit(X, y)
    risks = model.predict_proba(X)
    assert risks.sum(axis=1) == pytest.approx(1)
    assert roc_auc_score(y.astype(str), risks, multi_class="ovr") > 0.85
    assert (model.predict(X) == y).mean() > 0.7
    assert model.decide(X[:1] * np.nan).tolist() == [None]
    goes_against_the_rest = method.name in QUICK or (method.name in ("cutoff", "points") and not ordered)
    assert any("against the rest" in note for note in model.notes_) == goes_against_the_rest

    save_model(model, tmp_path / "model.json")
    again = load_model(tmp_path / "model.json")
    assert np.array_equal(again.predict_proba(X), risks)
    assert again.decide(X).tolist() == model.decide(X).tolist()
    assert again.describe() == model.describe()


@pytest.mark.parametrize("name", ["cutoff", "panel", "points", "logistic"])
def test_a_worse_value_never_means_a_milder_grade(name):
    model = METHODS[name].estimator().fit(*planted(ordered=True))
    worsening = pd.DataFrame({"a": np.linspace(3, -8, 200), "b": 1.0, "noise": 0.0})
    grades = pd.Index(GRADES).get_indexer(model.predict(worsening))
    assert set(grades) == {0, 1, 2} and (np.diff(grades) >= 0).all()
    risks = pd.DataFrame(model.predict_proba(worsening), columns=model.classes_)[GRADES].cumsum(axis=1)
    assert (risks.diff()[1:] <= 1e-12).all(axis=None)


@pytest.mark.parametrize(("name", "ordered"), [("panel", False), ("panel", True), ("rules", False), ("points", True)])
def test_noise_does_not_beat_chance(name, ordered):
    rng = np.random.default_rng(2)
    sample = Sample.of(
        pd.DataFrame(rng.normal(size=(200, 20))).add_prefix("x"), outcome(np.arange(200) % 4, range(4), ordered)
    )
    found = cross_validate(lambda seen: METHODS[name].estimator().fit_sample(seen).predictor_, sample, repeats=1)
    assert found.performance.auc.value == pytest.approx(0.5, abs=0.07)
    assert not found.performance.beats_chance


def test_a_class_of_two_is_fitted_with_a_note():
    X, y = planted(ordered=False)
    model = PanelClassifier().fit(X, ["rare", "rare", *y[2:]])
    assert model.predict_proba(X).shape == (len(X), 4)
    assert any("“rare” (2 patients)" in note for note in model.notes_)


@pytest.mark.parametrize(("options", "why"), [({"positive": "grave"}, "positive"), ({"cutoff": 1}, "yes/no outcome")])
def test_what_needs_two_classes_is_refused(options, why):
    with pytest.raises(InputError, match=why):
        PanelClassifier(**options).fit(*planted(ordered=False))


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_multiclass_half_of_scikit_learns_training_check(method):
    """`check_classifiers_train` stops at its two-class half, where the threshold is the model's own."""
    X, y = shuffle(*make_blobs(n_samples=300, random_state=0), random_state=7)
    X = scale(X)
    model = method.estimator(**QUICK.get(method.name, {})).fit(X.tolist(), y.tolist())
    assert (model.predict(X) == y).mean() > 0.83
    assert np.array_equal(model.predict_proba(X).argmax(axis=1), model.predict(X))
