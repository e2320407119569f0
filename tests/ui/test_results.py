"""What a click on a result does."""

import pandas as pd
import pytest

from medsel_core import InputError
from medsel_core.ui.widgets.numbers import without_commas
from tests.cohorts import planted


@pytest.fixture
def clinic(user, tmp_path):
    X, y = planted(0, patients=60, noise=1, shifts=(3, 1.5))
    X.rename(columns={"signal0": "dose given"}).assign(ill=y).round(2).to_csv(tmp_path / "clinic.csv", index=False)
    return user.go().upload(tmp_path / "clinic.csv").choose("Outcome", "ill").click("1 (30 rows)")


def test_one_click_leaves_out_what_was_not_known_in_time_and_one_undoes_it(clinic):
    def marker():
        return clinic.study.results["cutoff"].model.selected_features_

    clinic.go("markers").click("dose given")
    assert marker() == ["signal1"]
    assert "--ignore=dose given" in clinic.download("Report").read_text("utf-8")
    assert clinic.go().study.cohort.roles.ignore == ("dose given",)
    clinic.go("markers").click("Undo leaving out dose given")
    assert (marker(), clinic.study.cohort.roles.ignore) == (["dose given"], ())


def test_the_recommended_method_opens_as_it_was_compared(clinic):
    clinic.go("markers").choose("Marker", "noise0")
    clinic.go("compare").click("Open the recommended method").go("markers")
    assert clinic.study.results["cutoff"].model.selected_features_ == ["dose given"]


def test_a_swept_value_reaches_the_methods_page_and_replaces_what_was_chosen_there(clinic):
    clinic.go("panels").choose("Search", "Try every combination")
    clinic.go("explore").choose("Method", "Marker panel").type("Most markers values", "1").slide("Seeds", -2)
    clinic.click("Run the sweep").click("Use this value").go("panels")
    settings = clinic.study.results["panel"].settings
    assert (settings["max_markers"], settings["search"]) == (1, "forward")


def test_the_report_holds_what_was_typed_and_opened_on_the_page(clinic):
    clinic.go("rules").click("Modes").click("Accuracy").type("Prevalence in your clinic (%)", 2)
    report = clinic.download("Report").read_text("utf-8")
    assert "PPV at your prevalence, 2%" in report and "The three modes" in report
    assert "Against beta" not in report


@pytest.mark.parametrize(
    ("typed", "values", "read"),
    [
        ("140,160", [90, 200], "140; 160"),
        ("37,5", [35.2, 41], "37.5"),
        ("7,25", [6.9, 7.6], "7.25"),
        ("0,75; 2", [0, 3], "0.75; 2"),
        ("1.5,2.5", [0, 9.1], "1.5; 2.5"),
    ],
)
def test_a_comma_in_own_cuts_is_read_by_the_columns_values(typed, values, read):
    assert without_commas(typed, pd.Series(values)) == read


def test_a_comma_that_could_be_either_is_not_guessed():
    with pytest.raises(InputError, match=r"type 5\.6 or 5; 6"):
        without_commas("5,6", pd.Series([3.1, 19]))
