import numpy as np
import pandas as pd
import pytest

from medsel_core.data.prepare.flow import flow
from medsel_core.data.prepare.prepared import prepare
from medsel_core.data.prepare.steps import Carry, Criterion, Derived, Join, OneRow, Stack
from medsel_core.data.reading import from_frame, open_file
from medsel_core.errors import InputError


def table_of(name="ward", **columns):
    return from_frame(name, pd.DataFrame(columns))


@pytest.fixture(scope="module")
def visits():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"patient_id": np.repeat(np.arange(30) + 100, 4), "day": np.tile([0, 3, 7, 14], 30)})
    frame["crp"] = rng.normal(50, 9, 120).round(1) * np.where(rng.random(120) < 0.2, np.nan, 1)
    frame["fever"] = rng.choice(["yes", "no"], 120)
    return from_frame("visits", frame.sample(frac=0.85, random_state=0))


def test_steps_equal_pandas_and_leave_the_table_alone(visits):
    before = visits.frame.copy()
    table = prepare(visits, [Derived("rate", "crp / day"), Criterion("crp > 45"), Criterion("rate > 15", True)])
    expected = before.assign(rate=before.crp / before.day.replace(0, np.nan))
    included = expected[expected.crp > 45]
    expected = included[~(included.rate > 15)]
    pd.testing.assert_frame_equal(table.frame, expected.reset_index(drop=True))
    pd.testing.assert_frame_equal(visits.frame, before)
    counts = [(count.patients, count.rows) for count in flow(table, "patient_id")]
    assert counts == [(frame.patient_id.nunique(), len(frame)) for frame in (before, included, expected)]
    zeros = (before.crp.notna() & (before.day == 0)).sum()
    assert any(note.startswith(f"rate: {zeros} gaps from a division by zero") for note in table.notes)


@pytest.mark.parametrize(("take", "how"), [("first", "first"), ("last", "last"), ("worst", "max"), ("mean", "mean")])
def test_one_row_takes_nothing_from_after_the_decision_visit(visits, take, how):
    table = prepare(visits, [OneRow("patient_id", take, "day", "7", outcomes=("fever",))])
    found, rows = table.frame.set_index("patient_id").sort_index(), visits.frame.sort_values("day")
    pd.testing.assert_series_equal(found.crp, rows[rows.day <= 7].groupby("patient_id").crp.agg(how))
    fever = (rows.fever == "yes").groupby(rows.patient_id).agg("any" if take == "worst" else "last")
    assert (found.fever == "yes").tolist() == fever.tolist()
    assert not table.cautions


def test_the_first_row_and_a_named_visit_keep_their_gaps(visits):
    rows = visits.frame.sort_values("day")
    for step, expected in [
        (OneRow("patient_id", "first", "day"), rows.drop_duplicates("patient_id")),
        (OneRow("patient_id", "visit", "day", "3"), rows[rows.day == 3]),
    ]:
        found = prepare(visits, [step]).frame
        pd.testing.assert_frame_equal(*(f.set_index("patient_id").sort_index() for f in (found, expected)))


def test_the_worst_of_yes_and_no_is_yes_and_no_decision_visit_is_a_caution(visits):
    table = prepare(visits, [OneRow("patient_id", "worst", "day", rules=(("crp", "lowest"),))])
    found, rows = table.frame.set_index("patient_id").sort_index(), visits.frame
    assert (found.fever == "yes").tolist() == (rows.fever == "yes").groupby(rows.patient_id).any().tolist()
    pd.testing.assert_series_equal(found.crp, rows.groupby("patient_id").crp.min())
    assert "decision visit" in table.cautions[0]


@pytest.mark.parametrize(
    "names", [["baseline", "month 12", "month 3"], ["month 12", "month 3", "baseline"], ["zuerst", "dann", "month 12"]]
)
def test_visits_follow_time_however_the_file_is_sorted(names):
    table = table_of(patient_id=np.repeat([7, 8, 9], 3), visit=names * 3, x=[len(name) for name in names] * 3)
    assert set(prepare(table, [OneRow("patient_id", "last", "visit")]).frame.visit) == {"month 12"}


def test_a_redcap_export_becomes_one_row_per_patient(shared):
    export = open_file(shared / "formats" / "redcap_longitudinal.csv")
    raw = pd.read_csv(shared / "formats" / "redcap_longitudinal.csv")
    carried = prepare(export, [Carry("study_id", "redcap_event_name")]).frame
    assert carried.height.tolist() == raw.groupby("study_id").height.ffill().tolist()
    assert carried.vld1.isna().tolist() == raw.vld1.isna().tolist()
    table = prepare(export, [OneRow("study_id", "visit", "redcap_event_name", "visit_1")])
    assert table.frame.height.tolist() == [160, 156]  # the third patient's arm has no such visit
    assert table.frame.vld1.tolist()[:2] == [5.6, 45.6]
    assert "chol_4" in table.barred
    other_arm = prepare(export, [OneRow("study_id", "last", "redcap_event_name", "first_visit")])
    assert other_arm.frame.redcap_event_name.tolist() == ["enrollment_arm_1"] * 2 + ["first_visit_arm_2"]


def test_a_join_counts_before_it_multiplies():
    ward = table_of(id=[1, 2, 3, 4, None], age=[50, 60, 70, 80, 90])
    others = {"labs": table_of("labs", mrn=["001", "002", "002", "009", None], crp=[5, 6, 7, 8, 9], age=[1] * 5)}
    with pytest.raises(InputError, match=r"2 rows found a match.* 3 found none; 2 rows of labs.*5 rows into 6"):
        prepare(ward, [Join("labs", (("id", "mrn"),))], others)
    for repeats, matched_only, expected in [
        ("last", False, [5, 7, 0, 0, 0]),
        ("first", True, [5, 6]),
        ("all", False, [5, 6, 7, 0, 0, 0]),
    ]:
        joined = prepare(ward, [Join("labs", (("id", "mrn"),), repeats, matched_only)], others).frame
        assert joined.crp.fillna(0).tolist() == expected
    assert list(joined) == ["id", "age", "crp", "age [labs]"]


def test_stacked_files_share_their_spellings():
    north = table_of("north", id=[1, 2, 3], sex=["Male", "Female", "Male"], crp=[1.5, 2, 3])
    south = table_of("south", ID=["3", "b7", "b8"], Sex=["female", "male", None], urea=[4.5, 5, 6])
    table = prepare(north, [Stack(("south",))], {"south": south})
    assert table.frame.sex.tolist() == ["Male", "Female", "Male", "Female", "Male", np.nan]
    assert table.frame.id.tolist() == ["1", "2", "3", "3", "b7", "b8"]
    assert table.frame.urea.fillna(0).tolist() == [0, 0, 0, 4.5, 5, 6]
    assert table.frame.source.tolist() == ["north"] * 3 + ["south"] * 3
    assert "1 value found in more than one file" in table.cautions[0]
    with pytest.raises(InputError, match="sex is a category in one file and a number in another"):
        prepare(north, [Stack(("east",))], {"east": table_of("east", sex=[1, 2, 1])})
