"""Features that meet in one study, on simulated patients."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.cohort.timing import proposed_follow_up
from medsel_core.data.reading import from_frame
from medsel_core.errors import InputError
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.stats.survival import risk_curve
from medsel_core.wording import with_sign
from tests.hospitals import ROLES, hospital

TIMED = Roles("died", "yes", time="time", horizon=400)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def followed(n=300):
    rng = np.random.default_rng(0)
    death, lost = rng.exponential(700, n).round() + 1, rng.integers(200, 1500, n)
    died, age = np.where(death < lost, "yes", "no"), rng.normal(60, 9, n).round()
    return pd.DataFrame({"patient_id": np.arange(n), "age": age, "time": np.minimum(death, lost), "died": died})


def test_visits_during_follow_up_are_refused_but_readings_at_the_start_are_not():
    table = followed()
    visits = table.loc[table.index.repeat(table.time // 365 + 1)]
    for time in (visits.time, visits.time - 365 * visits.groupby("patient_id").cumcount()):
        with pytest.raises(InputError, match="followed longer have more rows"):
            build_cohort(from_frame("visits", visits.assign(time=time).reset_index(drop=True)), TIMED)
    readings = table.loc[table.index.repeat(table.index % 3 + 1)].reset_index(drop=True)
    outcomes = build_cohort(from_frame("readings", readings), TIMED).outcomes
    once, often = (risk_curve(each).by(400) for each in (Timed.by(400, table.time, table.died == "yes"), outcomes))
    assert (often.value, often.low, often.high) == approx((once.value, once.low, once.high))
    assert RiskAccuracy.of(np.linspace(0.2, 0.6, len(readings)), outcomes).observed == often


@pytest.mark.parametrize("roles", [TIMED, Roles("died", "yes")])
def test_a_time_until_something_else_is_known_by_its_values(roles):
    table = followed()
    table["xyzday"] = np.minimum(table.time, np.random.default_rng(1).exponential(600, len(table)).round())
    cohort = build_cohort(from_frame("t", table), roles)
    assert list(cohort.X) == ["age"] and "often equals time" in cohort.left_out["xyzday"]


@pytest.mark.parametrize("name", ["stop", "t_cens"])
def test_a_bare_end_is_follow_up_only_where_it_holds_times(name):
    table = followed().rename(columns={"time": name})
    assert list(build_cohort(from_frame("t", table), Roles("died", "yes")).X) == ["age"]
    flagged = followed().drop(columns="time").assign(stop=lambda rows: rows.index % 2)
    assert "stop" in build_cohort(from_frame("t", flagged), Roles("died", "yes")).X


def test_a_model_of_first_visits_is_not_validated_on_later_ones(medsel):
    for seed in (0, 1):
        first = hospital(seed, 150).assign(visit=1)
        later = first.assign(visit=2, crp=first.crp * np.where(first.ill == "yes", 3, 1))
        pd.concat([first, later]).to_csv(f"{seed}.csv", index=False)
    one_row = ["--one-row", "first", "--per", "patient_id", "--ordered-by", "visit"]
    medsel("run", "cutoff", "0.csv", *ROLES, *one_row, "--set", "marker=crp", "--save", "m.json")
    raw = medsel("predict", "m.json", "1.csv", "--json")
    assert raw["external"] is None and "--one-row" in raw["notes"][-1]
    ways = (one_row, ["--where", "visit == 1"])
    assert len({medsel("predict", "m.json", "1.csv", *way, "--json")["external"]["auc"] for way in ways}) == 1


def test_a_refused_recalibration_names_the_column_and_its_option(medsel):
    hospital(0, 150).to_csv("first.csv", index=False)
    hospital(1, 150).replace({"sex": {"female": "Frau", "male": "Herr"}}).to_csv("new.csv", index=False)
    medsel("run", "logistic", "first.csv", *ROLES, "--save", "m.json")
    refusal = medsel("predict", "m.json", "new.csv", "--recalibrate", "n.json", fails=True)
    assert "--level sex" in refusal


def test_columns_that_count_visits_are_left_out_where_the_dead_have_fewer():
    table = followed()
    table["marker"] = np.random.default_rng(1).normal(6 * (table.died == "yes")).round(2)
    visits = table.loc[table.index.repeat(table.time // 200 + 1)].drop(columns="time").reset_index(drop=True)
    visits["dose"] = 10 * visits.groupby("patient_id").cumcount() + np.random.default_rng(2).random(len(visits))
    cohort = build_cohort(from_frame("visits", visits), Roles("died", "yes"))
    assert list(cohort.X) == ["age", "marker"] and "how many rows" in cohort.left_out["dose"]


def test_the_start_of_follow_up_divides_earlier_from_later_patients(medsel):
    table = followed()
    table["entry"] = pd.Timestamp("2015-01-01") + pd.to_timedelta(table.index * 3, "D")
    table.assign(time=table.entry + pd.to_timedelta(table.time, "D")).to_csv("t.csv", index=False)
    timed = ["--outcome", "died", "--positive", "yes", "--time", "time", "--start", "entry", "--horizon", 400]
    assert "tested on the 100 from then on" in medsel("run", "cutoff", "t.csv", *timed, "--split-by", "entry")
    assert "another part" in medsel("run", "cutoff", "t.csv", *timed, "--centre", "entry", fails=True)


def test_a_model_of_classes_is_not_told_to_recalibrate(medsel):
    for seed, limits in enumerate(([-0.5, 0.5], [0.5, 1.5])):
        x, noise = np.random.default_rng(seed).normal(size=(2, 240)).round(2)
        kind = np.array(["a", "b", "c"])[np.digitize(x + noise, limits)]
        pd.DataFrame({"x": x, "kind": kind}).to_csv(f"{seed}.csv", index=False)
    medsel("run", "logistic", "0.csv", "--outcome", "kind", "--save", "m.json")
    summary = medsel("predict", "m.json", "1.csv", "--json")["external"]["summary"]
    assert summary.startswith("The model needs to be made anew here: its risks are off for kind a")


def test_a_difference_that_rounds_to_nothing_has_no_sign():
    assert list(map(with_sign, (-0.0004, 0.0004, 0.0006, -0.0006))) == ["0.000", "0.000", "+0.001", "-0.001"]


@pytest.mark.parametrize(("start", "end"), [("Aufnahme", "Letzter Kontakt"), ("Ingreso", "Última visita")])
def test_dates_of_follow_up_are_proposed_in_other_languages(start, end):
    table = followed()
    table[start] = pd.Timestamp("2015-01-01") + pd.to_timedelta(table.index, "D")
    table[end] = table[start] + pd.to_timedelta(table.pop("time"), "D")
    table["dob"] = table[start] - pd.to_timedelta(table.age * 365, "D")
    assert proposed_follow_up(from_frame("t", table), "died") == (end, start)
