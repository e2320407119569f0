"""Table 1, against pandas and the definitions of the standardised difference."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsel_core import InputError
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.examples import stroke_school
from medsel_core.data.reading import ReadOptions, from_frame, open_bytes
from medsel_core.data.visits.design import VisitDesign
from medsel_core.data.visits.first_visit import first_visit
from medsel_core.stats.groups.balance import difference_of_shares
from medsel_core.views.table_one import cohort_table_one
from tests.cohorts import example_cohort


def rows_of(cohort, by=None):
    return cohort_table_one(cohort, by).rows.set_index("Characteristic")


def test_each_column_gets_the_summary_that_suits_it():
    cohort = example_cohort()
    rows, ill, well = rows_of(cohort), cohort.X[cohort.outcomes.ill], cohort.X[~cohort.outcomes.ill]
    column = rows["heart disease (n = 139)"]
    age, other = ill["age (years)"], well["age (years)"]
    assert column["age (years), mean (SD)"] == f"{age.mean():.1f} ({age.std():.1f})"
    difference = (age.mean() - other.mean()) / np.sqrt((age.var() + other.var()) / 2)
    assert rows.SMD["age (years), mean (SD)"] == f"{difference:.2f}"
    median, low, high = ill["cholesterol (mg/dL)"].quantile([0.5, 0.25, 0.75])
    assert column["cholesterol (mg/dL), median (quartiles)"] == f"{median:.0f} ({low:.0f} to {high:.0f})"
    assert column["sex: male"] == f"{(ill.sex == 'male').sum()} (82%)"
    p, q = (ill.sex == "male").mean(), (well.sex == "male").mean()
    assert rows.SMD["sex: female"] == f"{(p - q) / np.sqrt((p * (1 - p) + q * (1 - q)) / 2):.2f}"
    assert rows.Missing["vessels on fluoroscopy: 0"] == "4"


@given(st.lists(st.tuples(st.integers(1, 50), st.integers(1, 50)), min_size=2, max_size=5))
def test_the_difference_of_a_category_is_yang_and_daltons(counts):
    counts = np.array(counts, float).T
    p, q = (counts / counts.sum(axis=1, keepdims=True))[:, 1:]
    spread = (np.diag(p) - np.outer(p, p) + np.diag(q) - np.outer(q, q)) / 2
    assert difference_of_shares(counts) == pytest.approx(np.sqrt((p - q) @ np.linalg.solve(spread, p - q)), abs=1e-9)


def test_by_another_column_the_outcome_is_a_row_and_labels_come_from_the_dictionary():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"sbp": rng.normal(130, 15, 90).round(), "ward": list("ABC") * 30, "ill": ["yes", "no"] * 45})
    options = ReadOptions(labels={"sbp": "Systolic pressure"}, units={"sbp": "mmHg"})
    cohort = build_cohort(open_bytes("t.csv", frame.to_csv(index=False).encode(), options), Roles("ill", "yes"))
    rows, sbp = rows_of(cohort, "ward"), frame.sbp[frame.ward == "B"]
    assert list(rows["ward: B (n = 30)"]) == [f"{sbp.mean():.0f} ({sbp.std():.0f})", "15 (50%)", "15 (50%)"]
    assert rows.index[0] == "Systolic pressure (mmHg), mean (SD)"
    with pytest.raises(InputError, match="needs a category"):
        rows_of(cohort, "sbp (mmHg)")


def test_a_group_with_small_values_keeps_its_digits():
    crp = np.append(np.geomspace(0.01, 0.9, 41), np.geomspace(10, 900, 41))
    table = from_frame("t", pd.DataFrame({"crp": crp, "ill": ["no"] * 41 + ["yes"] * 41}))
    cells = rows_of(build_cohort(table, Roles("ill", "yes"))).iloc[0]
    assert cells["no ill (n = 41)"] == "{:.3f} ({:.3f} to {:.3f})".format(*crp[[20, 10, 30]])


def test_patients_are_counted_and_not_their_rows():
    cohort = example_cohort("anaesthesia")
    assert f"(n = {cohort.outcomes.cases}; {cohort.outcomes.ill.sum():,} rows)" in rows_of(cohort).columns[1]


def test_arms_are_described_at_their_first_visit():
    frame = stroke_school.frame()
    design = VisitDesign("group", "school", patient="patient", visit="visit", before="before", after="after")
    at_first, arms = first_visit(from_frame("school", frame), design)
    expected = frame[(frame.group == "school") & (frame.visit == "before")]
    name = "systolic pressure (mmHg)"
    assert at_first[name][arms["school"]].mean() == pytest.approx(expected[name].mean())
