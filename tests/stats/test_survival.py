"""Cox regression, curves of risk and Harrell's C, against R, statsmodels and brute force."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.hazard_regression import PHReg

from medsel_core.outcomes.timed import Timed
from medsel_core.stats.cox import RiskSets
from medsel_core.stats.survival import at_risk, concordance, log_rank, risk_curve


def study(shared, name):
    return pd.read_csv(shared / "outcomes" / f"{name}.csv")


def tied(seed, kinds=2):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(80, 3))
    return x, Timed.by(2, np.ceil(rng.exponential(4 * np.exp(-x[:, 0]))), rng.integers(kinds, size=80))


def test_cox_gives_the_values_of_r(shared):
    pbc = study(shared, "pbc")
    outcomes, x = Timed.by(1826, pbc.time, pbc.status == 2), np.c_[pbc.age, np.log(pbc.bili), pbc.albumin]
    slopes = RiskSets.of(outcomes).fit(x)
    errors = np.sqrt(np.diag(np.linalg.inv(RiskSets.of(outcomes).derivatives(x, x @ slopes)[2])))
    assert slopes == pytest.approx([0.0408465, 0.9409186, -0.9875013], abs=1e-7)
    assert errors == pytest.approx([0.0076142, 0.0806118, 0.1966913], abs=1e-7)
    assert concordance(x @ slopes, outcomes) == pytest.approx(0.823757, abs=1e-6)


def test_cox_converges_on_skewed_markers(shared):
    pbc = study(shared, "pbc").dropna()
    x = pbc[["bili", "copper", "ascites", "edema"]].to_numpy()
    risk_sets = RiskSets.of(Timed.by(1826, pbc.time, pbc.status == 2))
    assert risk_sets.derivatives(x, x @ risk_sets.fit(x))[1] == pytest.approx(0, abs=1e-5)


def test_curves_give_the_values_of_r(shared):
    pbc, mgus, colon = (study(shared, name) for name in ("pbc", "mgus", "colon_trial"))
    outcomes = Timed.by(1826, pbc.time, pbc.status == 2)
    risk = risk_curve(outcomes).by(1826)
    assert 1 - np.array([risk.value, risk.high, risk.low]) == pytest.approx([0.702865, 0.658008, 0.750780], abs=1e-6)
    assert at_risk(outcomes, np.array([0, 1826])).tolist() == [418, 197]
    event = mgus.first_event.map({"progression": 1, "death": 2}).fillna(0)
    assert risk_curve(Timed.by(240, mgus.months, event)).by(240).value == pytest.approx(0.099814, abs=1e-6)
    arms = pd.factorize(colon.rx)[0]
    assert log_rank(Timed.by(1826, colon.time, colon.status), arms)[0] == pytest.approx(11.683093, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_heavy_ties_agree_with_statsmodels(seed):
    x, outcomes = tied(seed)
    expected = PHReg(outcomes.time, x, outcomes.event, ties="efron").fit().params
    assert RiskSets.of(outcomes).fit(x) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_concordance_counts_every_pair(seed):
    x, outcomes = tied(seed, kinds=3)
    risk, time, event = x[:, 0].round(), outcomes.time, outcomes.event
    outlasts = (time > time[:, None]) | ((time == time[:, None]) & (event == 0)) | (event == 2)
    pairs = (event == 1)[:, None] & outlasts
    assert concordance(risk, outcomes) == pytest.approx((np.sign(risk[:, None] - risk)[pairs].mean() + 1) / 2)


@pytest.mark.parametrize("kinds", [2, 3])
def test_a_curve_meets_the_weighted_risk_and_ends_with_the_follow_up(kinds):
    _, outcomes = tied(0, kinds)
    curve = risk_curve(outcomes)
    assert curve.by(2).value == pytest.approx(outcomes.prevalence)
    assert (curve.low <= curve.risk).all() and (curve.risk <= curve.high).all()
    free = risk_curve(outcomes.take(outcomes.event != 1))
    assert free.by(2).value == 0 < free.by(2).high
    assert free.by(1e6).value is None
