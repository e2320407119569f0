"""Roles, columns that are left out, and rows that belong together."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from medsel_core import InputError
from medsel_core.data.cohort.baseline import baseline_table
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.reading import from_frame, open_file
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.validation.folds import patient_folds
from medsel_core.validation.permutation import shuffled
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import run
from tests.cohorts import cohort_of, example_cohort, planted

rng = np.random.default_rng(0)
GRADE = rng.integers(0, 5, 300)
TABLE = from_frame(
    "test",
    pd.DataFrame(
        {
            "record": np.arange(300) + 1,
            "grade": GRADE,
            "state": np.where(GRADE > 0, 1, 2),
            "lab": rng.normal(size=300),
            "perfect": (GRADE > 0) + rng.random(300) / 2,
            "site": "A",
            "seen": pd.date_range("2020-01-01", periods=300),
            "remark": [f"felt tired on day {i}" for i in range(300)],
        }
    ),
)


def test_the_positive_level_is_the_users():
    assert build_cohort(TABLE, Roles("state", "1")).outcomes.cases == (GRADE > 0).sum()
    assert build_cohort(TABLE, Roles("state", "2")).outcomes.cases == (GRADE == 0).sum()


def test_a_third_level_is_pooled_only_on_request():
    with pytest.raises(InputError, match="5 levels; name the negative level"):
        build_cohort(TABLE, Roles("grade", "4"))
    two = build_cohort(TABLE, Roles("grade", "4", "0"))
    assert len(two.X) == np.isin(GRADE, [0, 4]).sum()
    assert f"{300 - len(two.X)} rows" in two.notes[0]
    assert len(build_cohort(TABLE, Roles("grade", "4", "*")).X) == 300


def test_an_outcome_from_a_threshold_takes_its_column_out():
    cohort = build_cohort(TABLE, Roles("grade", "above", threshold=3))
    assert cohort.outcomes.cases == (GRADE >= 3).sum()
    assert (cohort.labels.ill, "grade" in cohort.X) == ("grade ≥ 3", False)


def test_columns_are_left_out_visibly_and_reversibly():
    cohort = build_cohort(TABLE, Roles("state", "1"))
    assert list(cohort.X) == ["lab", "perfect"]
    assert cohort.left_out["grade"] == "gives the outcome away"
    assert all(any(name in note for note in cohort.all_notes) for name in ["record", "grade", "site", "seen", "remark"])
    changed = build_cohort(TABLE, Roles("state", "1", ignore=("lab",), keep=("grade", "record", "seen")))
    assert [feature.name for feature in changed.sample.features] == ["record", "grade", "perfect", "seen"]


@pytest.mark.parametrize(
    ("roles", "sentence"),
    [
        (Roles("site", "A"), "only one class"),
        (Roles("lab", "above", threshold=99), "only one class"),
        (Roles("state", "yes"), "no level yes; choose 1 or 2"),
        (Roles("absent", "1"), "no column absent"),
        (Roles("state", "1", ignore=("lab", "perfect")), "No column is usable"),
        (Roles("state", "1", patient="state"), "cannot be both"),
    ],
)
def test_bad_roles_get_a_sentence(roles, sentence):
    with pytest.raises(InputError, match=sentence):
        build_cohort(TABLE, roles)


def test_a_repeating_patient_number_groups_rows_unless_it_is_ignored():
    X, y = planted(0, patients=40)
    table = from_frame("test", X.assign(ill=np.sort(y), patient_id=np.arange(40) // 2))
    assert build_cohort(table, Roles("ill", "1")).outcomes.patients == 20
    assert build_cohort(table, Roles("ill", "1", ignore=("patient_id",))).outcomes.patients == 40


def test_copied_rows_count_as_one_patient():
    X, y = planted(0, patients=50)
    cohort = cohort_of(pd.concat([X] * 3), np.tile(y, 3))
    assert cohort.outcomes.patients == 50
    assert "100 rows repeat" in cohort.notes[0]


def test_the_copies_in_the_maternal_cohort_are_found(shared):
    cohort = build_cohort(open_file(shared / "cohorts" / "maternal_health_risk.csv"), Roles("high_risk", "yes"))
    assert cohort.outcomes.patients < 460
    assert list(cohort.left_out) == ["risk_level"]


def test_chance_repeats_stay_separate_patients():
    rng = np.random.default_rng(1)
    X = rng.integers(0, 2, (1000, 6))
    truth = (X - 0.5).sum(axis=1) * 0.57
    y = rng.random(1000) < expit(truth)
    result = run(METHODS["panel"], cohort_of(X, y))
    assert result.cohort.outcomes.patients == 1000
    assert result.validated.auc.value == pytest.approx(roc_auc_score(y, truth), abs=0.02)
    assert result.validated.auc.value == pytest.approx(0.68, abs=0.03)


def test_the_baseline_table_is_pandas_own():
    cohort = example_cohort()
    table, ill = baseline_table(cohort).set_index("Measurement"), cohort.X[cohort.outcomes.ill]
    median, low, high = ill["cholesterol (mg/dL)"].quantile([0.5, 0.25, 0.75])
    assert table.loc["cholesterol (mg/dL)", "heart disease (n = 139)"] == f"{median:g} ({low:g} to {high:g})"
    assert table.loc["sex: male", "heart disease (n = 139)"] == f"{(ill.sex == 'male').sum()} (82%)"


@given(st.integers(5, 30), st.integers(5, 30), st.integers(0, 999))
def test_folds_are_stratified_and_they_and_shuffling_keep_patients_whole(cases, controls, seed):
    rng = np.random.default_rng(seed)
    patient = rng.permutation(np.repeat(np.arange(cases + controls), rng.integers(1, 4, cases + controls)))
    outcomes = YesNo.of(patient < cases, patient)
    folds = patient_folds(outcomes, 5, seed=seed)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(patient)))
    assert not any(set(patient[train]) & set(patient[test]) for train, test in folds)
    assert np.ptp([outcomes.take(test).cases for _, test in folds]) <= 1
    assert sorted(shuffled(outcomes, seed).ill_share) == sorted(outcomes.ill_share)


def test_leaks_through_gaps_or_past_a_slip_are_caught():
    X, y = planted(0, noise=1, shifts=())
    grade = y * (1 + np.arange(200) % 3)
    grade[np.flatnonzero(y == 0)[0]] = 1
    cohort = cohort_of(X.assign(days_to_event=X.noise0.where(y == 1) + 9, grade=grade), y)
    assert cohort.left_out == {"days_to_event": "is recorded in one outcome group only"}
    assert "grade alone all but settles the outcome" in run(METHODS["panel"], cohort).cautions[0]


def test_a_pasted_table_of_yes_and_no_is_not_five_times_the_patients():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (100, 8)), np.arange(100) % 2
    assert cohort_of(np.tile(X, (5, 1)), np.tile(y, 5)).outcomes.patients <= 100


@pytest.mark.parametrize("name", ["Patient name", "Name", "ФИО", "NHS number", "Hospital no", "recording", "tag"])
def test_repeated_patients_are_grouped_or_at_least_called_out(name):
    X, y = planted(0, patients=28 if name != "tag" else 40, noise=2, shifts=())
    rows = np.repeat(X.index, 4)
    cohort = cohort_of(
        X.iloc[rows].add(np.arange(len(rows)) / 1e4, axis=0).assign(**{name: [f"K{n}" for n in rows]}), y[rows]
    )
    assert name not in cohort.X
    assert cohort.outcomes.patients == 28 if name != "tag" else "make it the patient column" in cohort.doubts([])[0]
