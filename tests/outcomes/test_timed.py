"""An outcome with follow-up time. The figures are those of R's survival 3.8, unless a test says otherwise."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from medsel_core import CutoffClassifier, InputError, load_model, save_model
from medsel_core.data.sample import Sample
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.diagnostic import TwoByTwo, proportion
from medsel_core.stats.roc import auc
from medsel_core.validation.crossvalidation import cross_validate
from medsel_core.validation.permutation import shuffled
from medsel_core.workflows.catalogue import METHODS


def structured(event, time):
    return np.rec.fromarrays([event, time], names="event,time")


def followed(seed, patients=400):
    """X, y and the true risk by time 1. Two fifths are censored."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(patients, 3)), columns=["marker", "a", "b"])
    hazard = 0.5 * np.exp(X.marker.to_numpy())
    event, lost = rng.exponential(1 / hazard), rng.exponential(3, patients)
    return X, structured(event <= lost, np.minimum(event, lost)), 1 - np.exp(-hazard)


def test_the_risk_by_the_horizon_agrees_with_r(shared):
    pbc, mgus, rotterdam = (pd.read_csv(shared / "outcomes" / f"{name}.csv") for name in ("pbc", "mgus", "rotterdam"))
    deaths = Timed.by(1826, pbc.time, pbc.status == 2)
    assert (deaths.prevalence, deaths.stands_for.sum()) == approx((0.297135, 418), abs=1e-6)
    assert deaths.reaching == 197
    assert auc(pbc.bili.to_numpy(), deaths) == approx(0.86228, abs=1e-5)  # scikit-survival
    assert Timed.by(1826, rotterdam.dtime, rotterdam.death).prevalence == approx(0.256465, abs=1e-6)
    time, event = mgus.months, (mgus.first_event == "progression") + 2 * (mgus.first_event == "death")
    assert Timed.by(240, time, event).prevalence == approx(0.099814, abs=1e-6)
    assert Timed.by(240, time, event == 1).prevalence == approx(0.209562, abs=1e-6)


def test_a_patient_censored_on_the_day_of_the_horizon_is_well():
    outcomes = Timed.by(28, [*np.linspace(1, 28, 50), *[28] * 150], [1] * 50 + [0] * 150)
    assert (outcomes.prevalence, outcomes.controls, outcomes.cautions) == (0.25, 150, [])


def test_training_rows_learn_their_own_weights_and_copied_rows_change_none():
    y = followed(0)[1]
    outcomes, half = Timed.by(1, y.time, y.event), np.arange(200)
    assert outcomes.take(half).weights == approx(Timed.by(1, y.time[half], y.event[half]).weights)
    copied = np.r_[np.arange(400), half]
    assert Timed.by(1, y.time[copied], y.event[copied], copied).prevalence == approx(outcomes.prevalence)
    assert shuffled(outcomes, 0).prevalence == approx(outcomes.prevalence)


def test_intervals_count_real_patients():
    X, y, _ = followed(1)
    outcomes = Timed.by(3, y.time, y.event)
    found = TwoByTwo.of(X.marker.to_numpy() > -0.5, outcomes).specificity
    reaching = int((y.time >= 3).sum())  # all of whom weigh the same
    counted = proportion(((y.time >= 3) & (X.marker <= -0.5)).sum(), reaching)
    assert (found.value, found.low, found.high) == approx((counted.value, counted.low, counted.high))


@pytest.mark.parametrize("name", METHODS)
def test_every_method_gives_the_risk_by_the_horizon(name, tmp_path):
    X, y, truth = followed(2)
    model = METHODS[name].estimator(horizon=1).fit(X, y)
    risk = model.predict_proba(X)[:, 1]
    assert "marker" in model.selected_features_
    assert risk.mean() == approx(Timed.by(1, y.time, y.event).prevalence, abs=0.02)
    assert np.mean((risk - truth) ** 2) < truth.var() / 2  # most of the true spread of risk is found
    assert "event by time 1" in model.describe()
    save_model(model, tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").describe() == model.describe()


def test_validation_finds_the_marker_and_not_the_noise():
    X, y, _ = followed(3)

    def validated(columns):
        sample = Sample.of(X[columns], Timed.by(1, y.time, y.event))
        return cross_validate(lambda part: CutoffClassifier().fit_sample(part).predictor_, sample).performance.auc

    assert validated(["marker"]).low > 0.65
    assert validated(["a", "b"]).low < 0.5


def test_a_thin_horizon_gets_a_caution():
    X, y, _ = followed(0)
    assert "Only 15 of 400 patients reach" in CutoffClassifier(horizon=np.sort(y.time)[-15]).fit(X, y).notes_[0]


@pytest.mark.parametrize(
    ("horizon", "event", "time", "sentence"),
    [
        (32, 1, 1, "in only 9 patients"),
        (0.5, 1, 1, "must have had the event"),
        (None, 1, 1, "give horizon="),
        (-1, 1, 1, "above 0"),
        (5, 3, 1, "Code each event"),
        (5, 1, -1, "0 or more"),
        (5, 1, np.nan, "0 or more"),
    ],
)
def test_follow_up_that_cannot_answer_is_refused(horizon, event, time, sentence):
    y = structured([event, *[1, 0] * 19, 1], [time, *range(2, 41)])
    with pytest.raises(InputError, match=sentence):
        CutoffClassifier(horizon=horizon).fit(np.arange(40)[:, None], y)
