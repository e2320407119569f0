"""The dashboard: what its pages do, and in Chromium what only a browser can show."""

import pytest

from tests.cohorts import example_cohort, planted


def test_every_view_of_markers_and_panels_draws(user):
    user.example().sees("303 patients, 139 of them").go("choose").sees("What do you want to know?").click(
        "Single marker"
    )
    user.choose("Marker", "max heart rate (bpm)").sees("too close to call").sees("could lie from")
    user.click("All markers").sees("p (Holm)").click("Accuracy").type("Prevalence in your clinic (%)", 2)
    user.sees("PPV at your prevalence, 2%").click("ROC").sees("95% band").click("Distributions")
    user.sees("Raw cumulative counts").click("Compare markers").sees("Difference in AUC")
    user.go("panels").sees("panel score =").click("Panel size").sees("Search AUC").click("Stability")
    user.sees("In the final model")


def test_own_limits_drive_the_numbers_and_outlive_a_refresh_but_not_a_new_table(user):
    cohort = example_cohort()
    found = f"{(cohort.X['age (years)'][cohort.outcomes.ill] >= 60).sum()} of 139"
    user.example().go("markers").choose("Marker", "age (years)").click("Move or round the limits")
    user.type("Cut-off", 60).sees("≥ 60.").click("Accuracy").sees(found)
    user.go("panels").refresh().go("markers").sees("≥ 60.").sees(found)
    user.go().click("Open another table").click("Magnetocardiography (simulated)").go("markers").sees("ischaemia")
    assert "≥ 60." not in user.text


def test_clear_data_clears_every_page(user):
    user.example().click("Clear data").sees("Or open an example").go("panels").sees("Open a table")


def test_bad_input_gets_a_sentence_and_the_study_stays(user, tmp_path):
    (tmp_path / "blank.csv").touch()
    user.example().click("Open another table").upload(tmp_path / "blank.csv").sees("empty").sees("303 patients")
    X, _ = planted(0, patients=30)
    X.assign(ill="yes").to_csv(tmp_path / "all_ill.csv", index=False)
    user.upload(tmp_path / "all_ill.csv").choose("Outcome", "ill").sees("only one class")
    user.click("Go back to Cleveland heart disease").sees("303 patients")


def test_an_outcome_is_made_from_a_threshold_in_a_workbook(user, tmp_path):
    X, _ = planted(0, patients=40)
    X.to_excel(tmp_path / "study.xlsx", index=False)
    user.go().upload(tmp_path / "study.xlsx").choose("Outcome", "signal0").type("Threshold", 1)
    user.sees(f"{(X.signal0 >= 1).sum()} of them with signal0 ≥ 1, and 11 measurements")


@pytest.mark.parametrize("name", ["![x](http://127.0.0.1:9/x) <b>a</b> =1+1 $_$ :smile: :material/home: -> %{x}"])
def test_users_text_stays_text_and_out_of_the_log(visitor, tmp_path, server_log, name):
    X, y = planted(0, patients=60, noise=1, shifts=(2,))
    X.rename(columns={"signal0": name}).assign(ill=[["<i>no</i>", "**Ivanova**"][v] for v in y]).to_csv(
        tmp_path / "odd.csv", index=False
    )
    visitor.go().upload(tmp_path / "odd.csv").choose("Outcome", "ill").click("**Ivanova** (30 rows)")
    assert name in visitor.text
    visitor.go("markers")
    assert visitor.page.locator("h2").first.inner_text() == "Settings"
    assert name in visitor.page.get_by_test_id("stMain").locator("h2").first.inner_text().replace("\u2060", "")
    assert visitor.page.locator(".xtitle").text_content() == name
    assert visitor.page.get_by_test_id("stMain").locator("img, a[href*=':9']").count() == 0
    assert "Ivanova" not in server_log.read_text() + "".join(visitor.requests)
