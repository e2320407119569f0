"""Roles, columns that are left out, and rows that belong together."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from medsel_core import CutoffClassifier, InputError
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.reading import from_frame, open_file
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.validation.folds import patient_folds
from medsel_core.validation.permutation import shuffled
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import run
from tests.cohorts import cohort_of, planted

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
        (Roles("state", "1", ignore=("lab",), keep=("lab",)), "both left out and put back"),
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
def test_repeated_patients_are_grouped_under_any_name(name):
    X, y = planted(0, patients=28 if name != "tag" else 40, noise=2, shifts=())
    rows = np.repeat(X.index, 4)
    cohort = cohort_of(
        X.iloc[rows].add(np.arange(len(rows)) / 1e4, axis=0).assign(**{name: [f"K{n}" for n in rows]}), y[rows]
    )
    assert name not in cohort.X
    assert cohort.outcomes.patients == len(X)


def with_column(name, values, **roles):
    X, y = planted(0, patients=len(values), noise=1, shifts=())
    return build_cohort(from_frame("test", X.assign(**{name: values}, ill=y)), Roles("ill", "1", **roles))


DAYS = np.random.default_rng(0).exponential(90, 60).round()
LATER = (
    "follow_up_days|time|rfstime|d.time|futime|OS|slos|PFS_MONTHS|TimeToEvent|LOSdays|F/U (days)|months|ICU days"
    "|days until stroke|Verweildauer|Überlebenszeit (Monate)|Durée de séjour|días de estancia|койко-дни|随访时间"
)
AT_THE_START = (
    "protime|prothrombin time|age (years)|diabetes duration|heart failure duration|IOP OS|5-FU|QRSduration|survivin"
    "|door to balloon time|previous hospital days|time since diagnosis|edad de los pacientes|Thrombinzeit|T"
)


def test_follow_up_is_left_out_by_the_words_in_its_name_and_a_baseline_time_stays():
    assert [name for name in LATER.split("|") if name in with_column(name, DAYS).X] == []
    assert [name for name in AT_THE_START.split("|") if name not in with_column(name, DAYS).X] == []
    assert "years" in with_column("years", 40 + DAYS % 40).X
    assert "follow-up time" in with_column("LOS", DAYS).exclusion_notes[0]
    assert "too good" in with_column("LOS", DAYS, keep=("LOS",)).doubts(["LOS"])[0]


def test_an_estimator_warns_when_it_rests_on_follow_up():
    with pytest.warns(UserWarning, match="futime is named like follow-up time"):
        CutoffClassifier().fit(pd.DataFrame({"futime": DAYS}), DAYS < 50)


def test_the_heart_failure_panel_does_not_use_follow_up(shared, medsel):
    found = medsel("run", "panel", shared / "cohorts/heart_failure.csv", "--outcome=death", "--positive=1", "--json")
    assert "follow_up_days" not in found["selected_features"]
    assert found["validated"]["auc"] == pytest.approx(0.76, abs=0.025)


def test_record_numbers_are_told_from_measurements_by_their_values():
    rng = np.random.default_rng(3)
    spread = rng.choice(9000, 100, replace=False)
    blocks = rng.permutation([*range(1001, 1051), *range(5001, 5051)])
    for values in (23_000_000 + spread, 10_000 + spread, blocks, 700_000 + np.repeat(spread[:50], 2)):
        assert with_column("weight", values).table.kinds["weight"] == "identifier"
    for values in (np.unique(10 ** rng.uniform(2, 7, 100) // 1), rng.normal(3300, 500, 100).round()):
        assert "x" in with_column("x", rng.permutation(values)).X
    doubted = with_column("x", 1000 + spread)
    (question,) = doubted.findings
    assert ("x" in doubted.X, question.weight) == (False, "question")
    assert "x" in build_cohort(doubted.table, question.answers[0].given(doubted.roles)).X


@pytest.mark.parametrize("name", ["Patient", "Kürzel"])
def test_an_id_on_first_rows_only_is_asked_about(name, medsel, tmp_path):
    rng = np.random.default_rng(0)
    who = pd.Series(np.repeat(np.arange(30), rng.integers(2, 6, 30)))
    table = pd.DataFrame({name: ("K" + who.astype(str)).mask(who.duplicated()), "x": rng.normal(size=len(who))})
    table.assign(ill=who % 2).to_csv(tmp_path / "t.csv", index=False)
    command = ["markers", tmp_path / "t.csv", "--outcome=ill", "--positive=1"]
    assert f"--patient {name}" in medsel(*command, fails=True).replace("'", "")
    assert medsel(*command, "--patient", name, "--json")["patients"] == 30
    assert medsel(*command, "--ignore", name, "--json")["patients"] == len(who)


def test_short_codes_in_blocks_are_patients_and_a_marker_that_sorts_the_sheet_is_not():
    who, x = np.repeat(np.arange(30), 4), np.random.default_rng(0).normal(size=120)
    for code in (101 + who, [f"Иванов {chr(1040 + n)}" for n in who]):
        assert cohort_of({"Proband": code, "x": x}, who % 2).outcomes.patients == 30
        with pytest.raises(InputError, match="first row"):
            cohort_of({"Proband": pd.Series(code).drop_duplicates().reindex(range(120)), "x": x}, who % 2)
    score = np.sort(np.random.default_rng(0).integers(0, 40, 120))
    assert cohort_of({"score": score, "x": x}, score > 20).outcomes.patients == 120


def test_an_identifier_that_only_some_patients_have_asks_nothing():
    has_one = np.random.default_rng(0).random(100) < 0.5
    has_one[0] = True
    assert with_column("biopsy", pd.Series([f"B{n}" for n in range(100)]).where(has_one)).outcomes.patients == 100


def test_what_the_outcome_column_determines_is_left_out():
    lab = TABLE.frame.lab
    bands = pd.cut(lab, [-9, -1, 1, 9], labels=["low", "normal", "high"]).astype(str)
    more = TABLE.frame[["grade", "lab", "perfect"]].assign(severe=GRADE == 4, bands=bands, log=np.exp(lab).round(1))
    table = from_frame("test", more)
    assert build_cohort(table, Roles("grade", "2", "*")).left_out == {"severe": "follows from grade"}
    assert list(build_cohort(table, Roles("lab", "above", threshold=0)).left_out) == ["bands", "log"]


def test_card_report_and_model_say_whom_they_were_not_made_for(medsel, tmp_path):
    TABLE.frame[["grade", "lab"]].to_csv(tmp_path / "t.csv", index=False)
    files = {"--save": tmp_path / "m.json", "--card": tmp_path / "c.html", "--report": tmp_path / "r.html"}
    roles = ["--outcome=grade", "--positive=4", "--negative=0"]
    medsel("run", "cutoff", tmp_path / "t.csv", *roles, *(f"{flag}={path}" for flag, path in files.items()))
    sentence = f"Not made for patients with grade = 1, 2 or 3 ({np.isin(GRADE, [1, 2, 3]).sum()} rows"
    assert all(sentence in path.read_text("utf-8") for path in files.values())


def test_rows_that_agree_in_gaps_or_differ_in_id_are_not_copies():
    X, y = planted(0, noise=3)
    X[150:] = np.nan
    X["sex"] = np.arange(200) % 2
    assert cohort_of(X, y).outcomes.patients == 200
    assert cohort_of(pd.concat([X, X[:50]]), [*y, *y[:50]]).outcomes.patients == 200
    numbered = cohort_of(pd.concat([X, X[:50]]).assign(patient_id=range(250)), [*y, *y[:50]])
    assert numbered.outcomes.patients == 250
    assert "identical but for patient_id" in numbered.notes[0]


def test_a_measurement_in_a_second_unit_is_offered_once():
    rng = np.random.default_rng(0)
    kg, celsius = rng.normal(80, 15, 100).round(1), rng.normal(37.5, 0.9, 100).round(1)
    X = {"kg": kg, "lb": (kg * 2.2046).round(), "C": celsius, "F": (celsius * 1.8 + 32).round(1)}
    cohort = cohort_of(X | {"kg again": (kg + rng.normal(0, 1, 100)).round(1)}, np.arange(100) % 2)
    assert list(cohort.X) == ["kg", "C", "kg again"]
