import numpy as np
import pandas as pd
import pytest

from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.prepare.prepared import prepare
from medsel_core.data.prepare.steps import Derived, OneRow
from medsel_core.data.reading import from_frame


@pytest.fixture(scope="module")
def ward():
    rng = np.random.default_rng(0)
    columns = {name: rng.integers(0, 2, 80) for name in ("recur", "death")}
    columns |= {name: rng.normal(60, 9, 80).round(1) for name in ("age", "weight", "follow_up_days")}
    return from_frame("ward", pd.DataFrame(columns))


def cohort_of(table, definitions, *roles, **more):
    return build_cohort(prepare(table, list(map(Derived.typed, definitions))), Roles(*roles, **more))


def test_what_the_outcome_is_made_of_and_all_its_kin_are_left_out(ward):
    definitions = ["a = death * age", "b = a + weight", "rfs = recur or death", "c = rfs + age", "d = age * weight"]
    cohort = cohort_of(ward, definitions, "rfs", "yes")
    assert list(cohort.X) == ["age", "weight", "d"]
    assert cohort.left_out["recur"] == "helps to define the outcome"
    assert cohort.left_out["b"] == "is derived from a"
    put_back = cohort_of(ward, definitions, "rfs", "yes", keep=("b",))
    assert put_back.doubts(["b"]) == ["b is derived from a, so the figures may be too good."]


def test_a_leak_taints_what_is_derived_from_it_and_an_unwanted_column_does_not(ward):
    definitions = ["x = follow_up_days * weight", "y = log(age)", "pounds = weight * 2.2"]
    cohort = cohort_of(ward, definitions, "death", "1", ignore=("age", "follow_up_days"))
    assert list(cohort.X) == ["y", "pounds"]


def test_the_outcome_comes_from_after_the_decision_visit_and_predictors_do_not():
    rows = [
        (100 + n, day, n % 7 + day, n % 2 * (day == 9), None if day < 9 else n % 5) for n in range(30) for day in (0, 9)
    ]
    table = from_frame("visits", pd.DataFrame(rows, columns=["patient_id", "day", "crp", "died", "scan"]))
    steps = [OneRow("patient_id", "last", "day", "0"), Derived("bad", "died == 1"), Derived("z", "scan + crp")]
    cohort = build_cohort(prepare(table, steps), Roles("bad", "yes"))
    assert cohort.outcomes.cases == 15
    assert cohort.X.to_dict("list") == {"crp": [n % 7 for n in range(30)]}
