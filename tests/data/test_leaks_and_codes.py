"""What must not predict, and what must stay, in invented tables."""

import numpy as np
import pandas as pd
import pytest

from medsel_core import CutoffClassifier
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.prepare.prepared import prepare
from medsel_core.data.prepare.steps import Derived
from medsel_core.data.reading import from_frame, reread
from medsel_core.errors import InputError


def ward(columns, n=100):
    noise = np.random.default_rng(9).normal(size=n)
    return from_frame("ward", pd.DataFrame({"noise": noise, "ill": np.arange(n) % 2, **columns}))


def predictors(table, **roles):
    return set(build_cohort(table, Roles("ill", "1", **roles)).X) - {"noise"}


def test_names_of_later_times_are_told_from_those_of_the_past():
    later = ["t2death", "hospdur", "bed_days", "pyears", "tstop"]
    known = ["days_in_hospital_last_year", "hospitalisations_12_months", "predicted_survival", "time_in_bed"]
    rng = np.random.default_rng(0)
    kept = predictors(ward({name: rng.gamma(2, 9, 100) for name in later + known}))
    assert kept == set(known)


@pytest.mark.parametrize("end", ["discharge_date", "Entlassdatum", "date de sortie"])
def test_a_stay_is_seen_by_its_dates_under_any_name(end):
    rng = np.random.default_rng(0)
    ill_for, stay, later, lived = (rng.integers(1, most, 100) for most in (9, 30, 700, 20_000))
    came = pd.Timestamp("2020-01-01") + pd.to_timedelta(later, "D")
    dates = {"onset": -ill_for, "born": -lived - 7000, "came": 0, end: stay}
    columns = {name: came + pd.to_timedelta(days, "D") for name, days in dates.items()}
    table = ward(columns | {"v1": stay + 1, "age": (lived + 7000) // 365})
    formulas = [f"v2 = days(came, `{end}`)", "v3 = v2 > 7", "delay = days(onset, came)"]
    table = prepare(table, list(map(Derived.typed, formulas)))
    assert predictors(table) == {"age", "delay"}
    assert "v1" in predictors(table, keep=("v1",))


@pytest.mark.parametrize(("mean", "sd", "step"), [(250, 70, 1), (3300, 500, 1), (250_000, 60_000, 1000)])
def test_whole_measurements_seldom_pass_for_record_numbers_in_a_small_study(mean, sd, step):
    rng = np.random.default_rng(0)
    draws = [(rng.normal(mean, sd, 30) / step).round() * step for _ in range(40)]
    assert sum("x" not in predictors(ward({"x": values}, 30)) for values in draws) <= 2


def test_zeros_far_below_a_measurement_are_raised_under_any_name():
    rng = np.random.default_rng(0)
    measured = np.arange(100) % 10 > 0
    columns = {
        "Blutzucker": rng.normal(120, 20, 100),
        "pack_years": rng.gamma(2, 9, 100),
        "mg": rng.choice([40, 50], 100),
    }
    table = ward({name: values.round() * measured for name, values in columns.items()})
    assert [(each.column, each.values) for each in table.suspects] == [("Blutzucker", ("0",))]


@pytest.mark.parametrize(
    "grades",
    [
        "nil,scanty,1+,2+,3+",
        "neg,Spuren,pos +,pos ++,pos +++",
        "Negative,Trace,1+ (30),2+ (100),3+ (300)",
        "négatif,traces,1 croix,2 croix,3 croix",
        "阴性,±,1+,2+,3+",
    ],
)
def test_pluses_keep_their_order_however_they_are_written(grades):
    column = ward({"x": grades.split(",") * 20}).frame.x
    assert column.cat.ordered and list(column.cat.categories) == grades.split(",")


def test_blood_groups_are_no_scale():
    assert not ward({"x": ["A+", "B+", "O+", "AB+"] * 25}).frame.x.cat.ordered


def test_long_record_numbers_of_two_lengths_wait():
    assert not predictors(ward({"x": np.random.default_rng(0).integers(100_000, 1_400_000, 100)}))


def test_a_time_stamp_that_lost_its_format_waits():
    assert not predictors(ward({"x": np.random.default_rng(0).uniform(44_000, 45_000, 100)}))


@pytest.mark.parametrize("code", [lambda who: f"K{who:02}", lambda who: 200 + 13 * who])
def test_patients_are_found_when_their_rows_do_not_stand_together(code):
    rng = np.random.default_rng(0)
    ill, by_visit = rng.integers(0, 2, 25), np.tile(np.arange(25), 4)
    for who in (rng.permutation(by_visit), np.delete(by_visit, range(30, 100, 7))):
        table = ward({"Kod": list(map(code, who)), "ill": ill[who]}, len(who))
        assert build_cohort(table, Roles("ill", "1")).outcomes.patients == 25


def test_a_ditto_mark_is_the_patient_above():
    who = np.arange(120) // 4
    table = ward({"Paciente": np.where(np.arange(120) % 4, '"', [f"HC-{n}" for n in who]), "ill": who % 2}, 120)
    with pytest.raises(InputError, match="first row"):
        predictors(table)
    assert build_cohort(table, Roles("ill", "1", patient="Paciente")).outcomes.patients == 30


def test_patients_with_the_same_findings_on_a_checklist_are_no_copies():
    rng = np.random.default_rng(0)
    severe = rng.random((200, 1)) < 0.4
    alike = pd.DataFrame(severe ^ (rng.random((200, 12)) < 0.07))
    unrelated = pd.DataFrame(rng.random((150, 25)) < 0.5)
    for findings, patients in ((alike, 200), (pd.concat([unrelated, unrelated[:50]]), 150)):
        table = from_frame("ward", findings.add_prefix("sign ").assign(ill=np.arange(200) % 2))
        assert build_cohort(table, Roles("ill", "1")).outcomes.patients == patients


@pytest.mark.parametrize(("code", "low", "high"), [(999, 20, 90), (-9, 100, 400), (9, 1, 6)])
def test_a_column_with_many_codes_for_missing_waits(code, low, high):
    values = np.random.default_rng(0).integers(low, high, 100)
    table = ward({"x": np.where(np.arange(100) % 9, values, code)})
    assert not predictors(table)
    for answer in table.waiting["x"][0].answers:
        assert predictors(reread(table, answer.given(table.options))) == {"x"}
    assert predictors(ward({"x": [code, *values[1:]]})) == {"x"}


def test_a_code_in_the_outcome_is_asked_about_unless_both_levels_are_named():
    table = ward({"ill": [0, 1, 0, 1, 9] * 20})
    assert build_cohort(table, Roles("ill", "1", "0")).outcomes.patients == 80
    with pytest.raises(InputError, match="like a code"):
        predictors(table, negative="*")


def test_a_steady_measurement_in_another_unit_gets_no_decision():
    celsius = np.linspace(35.8, 40.2, 60)
    model = CutoffClassifier().fit(pd.DataFrame({"x": celsius}), (celsius > 38) * 1)
    assert model.decide(pd.DataFrame({"x": [98.6, 13, 30, 43]})).tolist() == [None, None, 0, 1]


def test_a_patient_whose_outcome_changes_is_still_one_patient_but_a_clinic_is_none():
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(40), 5)
    codes = [f"X{n}" for n in who]
    visits = ward({"Hasta": codes, "ill": (rng.integers(0, 2, 40)[who] + (rng.random(200) < 0.06)) % 2}, 200)
    clinics = ward({"Klinik": codes, "ill": rng.binomial(1, rng.uniform(0.1, 0.5, 40)[who])}, 200)
    assert [build_cohort(table, Roles("ill", "1")).outcomes.patients for table in (visits, clinics)] == [40, 200]
