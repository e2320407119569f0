"""A timed outcome, from a table's columns to a model that is saved and validated elsewhere."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from medsel_core import CoxClassifier, InputError, PanelClassifier, load_model, save_model
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.reading import from_frame
from medsel_core.stats.roc import auc
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.compare import compare

ROLES = ("--outcome", "ending", "--positive", "relapse", "--time", "t", "--horizon", "2", "--time-unit", "years")


def followed(n=200, seed=0):
    """The hazard of relapse is 0.3 × marker, and that of death 0.1, whatever the marker."""
    rng = np.random.default_rng(seed)
    marker = rng.lognormal(size=n).round(3)
    times = np.array([rng.uniform(0, 8, n), rng.exponential(1 / (0.3 * marker)), rng.exponential(10, n)])
    ending = np.array(["none", "relapse", "death"])[times.argmin(axis=0)]
    return pd.DataFrame({"marker": marker, "noise": rng.normal(size=n), "t": times.min(axis=0), "ending": ending})


def cohort_of(frame, **roles):
    roles = {"time": "t", "horizon": 2} | roles
    return build_cohort(from_frame("study", frame), Roles("ending", "relapse", **roles))


def structured(frame, codes):
    return np.rec.fromarrays([frame.ending.map(codes).fillna(0).astype(int), frame.t], names="event,time")


def test_nothing_that_restates_the_follow_up_predicts():
    frame = followed()
    relapsed = frame.ending == "relapse"
    frame = frame.assign(w=(frame.t * 52).round(), flag=relapsed * 1, site=frame.noise.round().where(relapsed))
    assert list(cohort_of(frame).X) == ["marker", "noise"]
    with pytest.raises(InputError, match="part of the outcome"):
        cohort_of(frame, keep=("t",))


def test_a_later_event_does_not_predict_under_any_name():
    frame, rng = followed(400), np.random.default_rng(1)
    coin = rng.integers(2, size=len(frame))
    ended = {"q7": coin * (frame.ending != "none"), "readmitted_30d": coin, "prior_relapse": 1 - coin}
    cohort = cohort_of(frame.assign(**ended), competing=("death",))
    assert list(cohort.X) == ["marker", "noise", "prior_relapse"]
    put_back = cohort_of(frame.assign(**ended), competing=("death",), keep=("q7",))
    assert "event during follow-up" in put_back.doubts(["q7"])[0]


def test_the_year_of_entry_does_not_pass_for_a_risk_factor():
    """Everybody has the same hazard, and the study closes in 2020."""
    rng = np.random.default_rng(0)
    entry, relapse = rng.uniform(2016, 2020, 400), rng.exponential(5, 400)
    frame = pd.DataFrame({"q1": entry // 1, "q2": np.where(entry < 2018, "old", "new"), "noise": rng.normal(size=400)})
    frame = frame.assign(t=np.minimum(relapse, 2020 - entry), ending=np.where(relapse < 2020 - entry, "relapse", "no"))
    cohort = cohort_of(frame)
    assert auc(entry, cohort.outcomes) > 0.65 and list(cohort.X) == ["noise"]
    with pytest.warns(UserWarning, match="q1 foretells who was censored"):
        CoxClassifier(horizon=2).fit(frame[["q1"]], structured(frame, {"relapse": 1}))


def test_follow_up_in_another_unit_does_not_validate(medsel, tmp_path):
    old, new, saved = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "m.json"
    followed().to_csv(old, index=False)
    followed(seed=1).eval("t = t * 12").to_csv(new, index=False)
    medsel("run", "cutoff", old, *ROLES, "--save", saved)
    summary = medsel("predict", saved, new, "--json")
    assert summary["external"] is None and "another unit of time" in " ".join(summary["notes"])
    converted = medsel("predict", saved, new, "--derive", "t = t / 12", "--json")["external"]
    assert converted["observed_risk"] == pytest.approx(cohort_of(followed(seed=1)).outcomes.prevalence)
    assert medsel("predict", saved, new, "--real", "t=range", "--json")["external"]


def test_dates_give_the_times_in_the_chosen_unit():
    frame = followed()
    days, start = (frame.t * 365.25).round(), pd.Timestamp("2010-01-01") + pd.to_timedelta(frame.index * 3, "D")
    dated = frame.drop(columns="t").assign(entry=start, exit=start + pd.to_timedelta(days, "D"))
    cohort = cohort_of(dated, time="exit", start="entry", time_unit="years")
    assert cohort.outcomes.time == pytest.approx(days / 365.25)
    assert (cohort.labels.ill, list(cohort.X)) == ("ending = relapse by 2 years", ["marker", "noise"])
    with pytest.raises(InputError, match="entry is before exit"):
        cohort_of(dated, time="entry", start="exit")


@pytest.mark.parametrize(
    ("change", "roles", "message"),
    [
        ({"t": lambda d: d.t.mask(d.index == 4, -0.5)}, {}, "negative in 1 row"),
        ({"t": lambda d: d.t.where(d.ending == "relapse")}, {}, "missing in most patients without the event"),
        ({}, {"horizon": 50}, "choose an earlier horizon"),
        ({}, {"horizon": None}, "give a horizon"),
        ({}, {"competing": ("relapse",)}, "both the event and a competing"),
        ({}, {"negative": "none"}, "no negative level"),
        ({}, {"time_unit": "moons"}, "weeks, months or years"),
    ],
)
def test_bad_follow_up_is_refused(change, roles, message):
    with pytest.raises(InputError, match=message):
        cohort_of(followed().assign(**change), **roles)


def test_cox_recovers_the_cumulative_incidence(tmp_path):
    frame, marker = followed(4000), np.array([0.5, 1, 3])
    X, new = np.log(frame[["marker"]]), pd.DataFrame({"marker": np.log(marker)})
    model = CoxClassifier(horizon=4).fit(X, structured(frame, {"relapse": 1, "death": 2}))
    hazard = 0.3 * marker
    truth = hazard / (hazard + 0.1) * (1 - np.exp(-4 * (hazard + 0.1)))
    assert model.predict_proba(new)[:, 1] == pytest.approx(truth, abs=0.025)
    save_model(model, tmp_path / "m.json")
    loaded = load_model(tmp_path / "m.json")
    assert loaded.horizon == 4 and (loaded.predict_proba(new) == model.predict_proba(new)).all()


def test_scikit_learn_cross_validates_by_harrells_c():
    frame = followed()
    X, y = frame[["marker"]], structured(frame, {"relapse": 1})
    first = frame[:100]
    earlier = (first.t.to_numpy()[:, None] < first.t.to_numpy()) & (first.ending == "relapse").to_numpy()[:, None]
    signs = np.sign(first.marker.to_numpy()[:, None] - first.marker.to_numpy())
    by_pairs = (signs[earlier].mean() + 1) / 2
    assert cross_val_score(PanelClassifier(horizon=2, clip=0), X, y, cv=2)[0] == pytest.approx(by_pairs, abs=0.001)


def test_a_panel_finds_the_log_hazard_ratio():
    frame = followed(2000)
    model = PanelClassifier(horizon=2, shrinkage=0, clip=0)
    model.fit(frame[["marker", "noise"]], structured(frame, {"relapse": 1}))
    assert model.selected_features_ == ["marker"]
    assert model.predictor_.formula.terms[0].weight == pytest.approx(1, abs=0.1)
    assert "× ln(marker)" in model.describe()


def test_cox_is_the_yardstick():
    comparison = compare(cohort_of(followed()), [METHODS["cutoff"], METHODS["logistic"]])
    assert list(comparison.results) == ["cutoff", "cox"]
    assert list(comparison.differences()) == ["cutoff"]


def test_a_command_counts_real_patients_and_its_model_is_validated_elsewhere(medsel, tmp_path):
    frame, old, new, saved = followed(), tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "m.json"
    frame.to_csv(old, index=False)
    followed(seed=1).to_csv(new, index=False)
    card, report = tmp_path / "card.html", tmp_path / "report.html"
    written = ("--save", saved, "--card", card, "--report", report)
    summary = medsel("run", "points", old, *ROLES, *written, "--json")
    relapses = int(((frame.ending == "relapse") & (frame.t <= 2)).sum())
    assert summary["events"] == relapses
    assert summary["observed_risk_low"] < summary["observed_risk"] < summary["observed_risk_high"]
    assert summary["observed_risk"] > relapses / len(frame) and summary["harrell_c_low"] > 0.5
    assert f"{relapses} had ending = relapse by 2 years: a risk of {summary['observed_risk']:.0%}" in card.read_text()
    assert "No log-rank p is given" in report.read_text()
    outside = medsel("predict", saved, new, "--output", tmp_path / "scored.csv")
    assert "Harrell's C" in outside and "numbers at risk" in outside
