"""Nothing typed or uploaded is lost by another action, and what no longer applies is reset with a word."""

import pandas as pd
import pytest

from medsel_core.data.cohort.roles import Roles
from medsel_core.data.reading import from_frame
from medsel_core.ui.data.rereading import roles_that_apply
from tests.cohorts import planted


@pytest.fixture
def clinic(user, tmp_path):
    X, y = planted(0, patients=60, noise=1, shifts=(2.0, 1.0))
    X.assign(age=[999, 999, *range(30, 88)], ill=y).to_csv(tmp_path / "clinic.csv", index=False)
    return user.go().upload(tmp_path / "clinic.csv").choose("Outcome", "ill").click("1 (30 rows)")


def test_settings_outlive_a_code_for_missing_and_follow_a_unit(clinic):
    clinic.go("markers").choose("Marker", "signal1").choose("Cut-off rule", "Youden's index")
    clinic.go().click("Declare missing").edit("signal1", {"Unit": "mg/L"}).go("markers")
    assert clinic.named("Marker", "selectbox").value == "signal1 (mg/L)"
    assert clinic.named("Cut-off rule", "selectbox").value == "youden"
    assert "Go back" not in clinic.go().text


def test_terms_edits_and_a_published_score_follow_a_unit(clinic):
    clinic.go("regression").choose("Terms", "spline(signal0)")
    clinic.go("points").type("Published score", "0 <= signal0 < 1: 1\nsignal0 >= 1: 2").click("Edit the score")
    clinic.type("Limits of signal0", "0.25; 1.75")
    clinic.go().edit("signal0", {"Unit": "mg/L"})
    clinic.go("regression").sees("The curve of signal0 (mg/L)")
    clinic.go("points").sees("0.25 to < 1.75").click("Check it on my patients").sees("1 measurement (signal0 (mg/L))")


def test_the_centre_and_the_split_by_date_outlive_another_reading():
    table = from_frame(
        "clinic", pd.DataFrame({"ill": [0, 1] * 5, "ward": list("aabbb") * 2, "year": range(2001, 2011)})
    )
    roles = Roles("ill", "1", centre="ward", split_by="year", split_at="2008")
    assert roles_that_apply(roles, table, table) == roles


def test_ones_own_study_is_a_click_away_after_any_number_of_examples(clinic):
    clinic.go("markers").choose("Marker", "signal1")
    for _ in range(4):
        clinic.example().sees("303 patients")
    clinic.click("Go back to clinic.csv").sees("60 patients, 30 of them").sees("Go back to Cleveland")
    assert clinic.go("markers").named("Marker", "selectbox").value == "signal1"
    assert "Go back" not in clinic.go().click("Clear data").example().text


def test_a_model_file_and_its_scores_outlive_another_table_and_a_method_page(clinic, tmp_path):
    (tmp_path / "mine.json").write_bytes(clinic.go("panels").download("Model file").read_bytes())
    clinic.go("predict").upload(tmp_path / "mine.json").click("A file of patients")
    clinic.upload(tmp_path / "clinic.csv", nth=1).sees("60 rows scored")
    clinic.example().go("markers").go("predict").sees("60 rows scored")


def test_limits_set_by_hand_reset_with_their_score_and_only_then(clinic):
    clinic.go("panels").click("Move or round the limits").type("Cut-off", "0,25").sees("cut at 0.25")
    assert "were reset" not in clinic.go().go("panels").sees("cut at 0.25").text
    clinic.go().click("0 (30 rows)").go("panels").sees("The limits that you set by hand were reset")
    assert "cut at 0.25" not in clinic.text
    assert "were reset" not in clinic.click("Move or round the limits").text


def test_a_slider_takes_a_typed_value_and_keeps_it_when_text_is_refused(clinic):
    clinic.go("rules").type("Beta", "0,125")
    assert clinic.study.results["rules"].settings["beta"] == 0.125
    clinic.type("Beta", "7").sees("out of range").sees("The value is still 0.125")
    assert clinic.named("Beta", "text_input").value == "0.125"
    assert "\\" not in clinic.named("Beta", "slider").label


def test_one_patients_value_may_have_a_decimal_comma(clinic):
    clinic.go("markers").choose("Marker", "signal0").go("predict").type("signal0", "0,2").sees("0.2 lies in the range")


def test_a_control_that_would_do_nothing_is_disabled_with_the_reason(user):
    user.example().go("markers").choose("Marker", "sex").sees("no scale on which to place a limit")
    assert user.named("Cut-off rule", "selectbox").disabled
    user.choose("Marker", "age (years)").sees("Used only with “Minimum sensitivity”")
    assert user.named("Target", "slider").disabled and not user.named("Cut-off rule", "selectbox").disabled
    assert user.click("Move or round the limits").named("Cut-off rule", "selectbox").disabled
