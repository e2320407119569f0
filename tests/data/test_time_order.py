"""The order of visits is read from their names, or asked for."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medsel_core import InputError, effectiveness
from medsel_core.data.time_order import in_time_order
from medsel_core.views.effect.statements import headline
from tests.programmes import QUICK, followed

SETTLED = [
    "Screening|Week 12",
    "Screening|Baseline|6 weeks|3 months|1 year",
    "Baseline|6|12",
    "preop|postop",
    "pre-op|6 weeks post-op|6 months post-op",
    "discharge|6m",
    "admission|discharge|follow-up",
    "pre|mid|post",
    "baseline|visit5",
    "Day -7|Day 0|Day 10",
    "V1|V2|V10",
    "Visit 1 (baseline)|Visit 2 (follow-up)",
    "vorher|nachher",
    "Basal|2 semanas|1 mes",
    "до|после",
    "12 h|2 days",
]
OPEN = [
    "spring|autumn",
    "B|A",
    "day 3|discharge",
    "end of treatment|month 12",
    "visit 1|baseline",
    "visit 5|1 year",
    "6 months before|1 month before",
    "Dec 2023|Jan 2024",
    "D-1|D0",
    "first follow-up|6 months",
    "ennen|jälkeen",
]


@pytest.mark.parametrize("visits", SETTLED)
def test_names_give_one_order_however_they_come(visits):
    assert all(in_time_order(shuffled) == visits.split("|") for shuffled in permutations(visits.split("|")))


@pytest.mark.parametrize("visits", OPEN)
def test_names_that_do_not_say_give_none(visits):
    assert not any(map(in_time_order, permutations(visits.split("|"))))


@settings(max_examples=40)
@given(
    st.integers(0, 10**6),
    st.sampled_from(SETTLED + OPEN),
    st.permutations(["A", "placebo", "1", "Programm"]),
    st.sampled_from(["long", "sbp_{}", "{} sbp", "sbp ({})"]),
)
def test_a_planted_harm_is_called_harm_or_asked_about(seed, names, arms, layout):
    visits, rng = names.split("|"), np.random.default_rng(seed)
    table = followed(seed, effects=[4], patients=20, visits=len(visits)).rename(columns={"m0": "sbp"})
    table["visit"] = table.visit.map(dict(zip(table.visit.unique(), visits, strict=True)))
    table["arm"] = table.arm.map({"dose 1": arms[0], "usual": arms[1]})
    if layout != "long":
        table = table.pivot(index=["id", "arm"], columns="visit", values="sbp").rename(columns=layout.format)
        table = table.reset_index()
    table = table.iloc[rng.permutation(len(table)), rng.permutation(table.shape[1])]
    try:
        result = effectiveness(table, group="arm", treated=arms[0], randomised=True, lower_is_better="*", **QUICK)
    except InputError as question:
        assert str(question).startswith(("Which visit came first?", "Name either"))
        assert names in OPEN or layout != "long"
    else:
        assert "worsened" in headline(result) and "improved" not in headline(result)
        assert visits[-1].lower() in headline(result).lower()


def test_the_answer_settles_the_order_and_one_against_the_names_is_doubted():
    table = followed(0, effects=[3], visits=3)
    seasons = table.assign(visit=table.visit.map({"week 0": "winter", "week 4": "summer", "week 8": "autumn"}))
    design = {"group": "arm", "control": "usual", "randomised": True, **QUICK}
    with pytest.raises(InputError, match=r"Which visit came first\? The names in visit \(autumn, summer and winter\)"):
        effectiveness(seasons, **design)
    answered = effectiveness(seasons, visits=["winter", "summer", "autumn"], **design)
    assert headline(answered) == "The programme raised m0 (“winter” to “autumn”)."
    with pytest.warns(UserWarning, match="“week 8” as earlier than “week 0”, but the names say otherwise"):
        effectiveness(table, before="week 8", after="week 0", **design)


@pytest.mark.parametrize(
    ("file", "visits"),
    [
        ("screening", ["Screening", "Week 12"]),
        ("months", ["Baseline", "12 months"]),
        ("bare_name", ["sbp_baseline", "sbp"]),
        ("cd4", ["sbp_pre", "sbp_post"]),
    ],
)
def test_a_programme_that_raised_blood_pressure_worsened_it(medsel, shared, file, visits):
    path, design = shared.parent / "faults" / f"visits_{file}.csv", ["--group", "arm", "--treated", "programme"]
    printed = medsel("effect", path, *design, "--randomised", "--lower-is-better", "*", "--json")
    (sbp,) = (each for each in printed["features"] if each["name"] == "sbp")
    assert [sbp["verdict"], sbp["before"], sbp["after"]] == ["worse", *visits]
    assert all(f"“{visit}”" in sbp["sentence"] for visit in visits)
