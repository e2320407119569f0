"""What must not predict, and what must stay, in invented tables."""

import numpy as np
import pandas as pd
import pytest

from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.prepare.prepared import prepare
from medsel_core.data.prepare.steps import Derived
from medsel_core.data.reading import from_frame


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


def test_a_sputum_smear_keeps_its_order():
    grades = ["nil", "scanty", "1+", "2+", "3+"]
    assert list(ward({"afb": grades * 20}).frame.afb.cat.categories) == grades
