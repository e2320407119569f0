"""Whole jobs, as a newcomer does them: following the screen. A `visitor` has Chromium and the installed wheel."""

import json
import re
import shlex
import struct

import pandas as pd
from openpyxl import Workbook
from playwright.sync_api import expect

from tests.cohorts import planted
from tests.render.test_reports import code_lines, printed, without_scripts


def test_an_untidy_sheet_becomes_a_printed_card(user, browser, tmp_path):
    X, y = planted(0, patients=80, noise=0, shifts=(1.5, 0))
    book = Workbook()
    book.active.append(["Ask the ward about missing values"])
    sheet = book.create_sheet("Patients")
    for row in (["Chest pain clinic, 2026"], [], ["Record no", "Troponin (ng/L)", "Age", "BP", "Infarction"]):
        sheet.append(row)
    for n, (signal, noise, ill) in enumerate(zip(X.signal0, X.signal1, y, strict=True)):
        troponin = "haemolysed" if n == 7 else "<5" if signal < -1 else round(15 + 8 * signal, 1)
        spellings = ["Yes", "yes ", "YES"] if ill else ["No", "no", "No"]
        sheet.append([n + 1, troponin, round(60 + 9 * noise), f"{120 + n % 31}/{70 + n % 17}", spellings[n % 4 % 3]])
    sheet.append(["Mean", 21.3, 60.2])
    book.save(tmp_path / "clinic.xlsx")

    user.go().upload(tmp_path / "clinic.xlsx").choose("Outcome", "Infarction").click("Yes (40 rows)")
    user.sees("80 patients, 40 of them").click("Choose a method").click("Single marker").sees("too close to call")
    pages, _, text = printed(browser, user.download("Bedside card").read_bytes())
    assert len(pages) == 1
    assert "≤ Troponin (ng/L) ≤" in text
    assert "Not validated externally" in text


def test_a_cohort_becomes_a_compared_panel_a_report_and_an_external_validation(user, cleveland, tmp_path):
    table = pd.read_csv(cleveland[0])
    table[:200].to_csv(tmp_path / "first.csv", index=False)
    table[200:].to_csv(tmp_path / "second.csv", index=False)
    cases = (table["heart disease"][:200] == "yes").sum()
    user.go().upload(tmp_path / "first.csv").choose("Outcome", "heart disease").click(f"yes ({cases} rows)")
    user.click("Choose a method").click("Compare them all").sees("beat logistic regression")
    user.choose("Subgroup column", "sex").click("Subgroups").sees("sex: female")
    report = user.download("Report").read_text("utf-8")
    assert "Held-out answers by sex" in report

    user.go("panels").slide("Most markers", -6).sees("A panel of 4 measurements")
    assert "combinations of method, settings and roles were tried" in user.download("Report").read_text("utf-8")
    (tmp_path / "panel.json").write_bytes(user.download("Model file").read_bytes())
    first = json.loads((tmp_path / "panel.json").read_bytes())["model"]["predictor"]["features"][0]["name"]

    user.go("another_hospital").choose("Model to use", "Marker panel").sees(first)
    user.upload(tmp_path / "second.csv", nth=1).sees("external validation on second.csv")
    assert len(pd.read_csv(user.download("CSV"))) == 103
    assert "In external validation on second.csv" in user.download("Report").read_text("utf-8")

    user.go()
    (tmp_path / "kept.medsel").write_bytes(user.download("Save study (holds patient data)").read_bytes())
    user.click("Clear data").go("predict").upload(tmp_path / "panel.json").sees("A panel of 4 measurements")
    user.go().upload(tmp_path / "kept.medsel").go("panels").sees("A panel of 4 measurements")


def test_one_patient_gets_an_answer_only_when_enough_is_known(user):
    user.example().go("panels").slide("Most markers", -7).go("predict").type("vessels on fluoroscopy", 7)
    user.sees("too little is known").choose("chest pain", "asymptomatic").sees("The model says: heart disease")
    user.sees("outside the training range (0 to 3)").sees("This patient").type("vessels on fluoroscopy", -9)
    assert "The model says" not in user.sees("looks like a code for missing").text
    user.click("vessels on fluoroscopy really is -9").sees("This patient").click("Next patient")
    user.sees("Enter the patient's values")


def test_lessons_show_what_beta_q1_and_the_mutation_rate_do(user):
    def figures():
        return [metric.value for metric in user.app.metric]

    user.go("learn?lesson=beta&value=0.2")
    for lesson, control, steps in (
        ("Rules and beta", "Beta", -4),
        ("Risk factors, Q1 and Q2", "Q1", 5),
        ("Fuzzy rules and the mutation rate", "Mutation rate", 4),
    ):
        before = user.click(lesson) and figures()
        assert len(before) == 2
        after = user.slide(control, steps) and figures()
        assert len(after) == 2 and after != before
    assert user.app.query_params == {"lesson": "mutation", "value": "0.5"}
    user.go("learn?lesson=overfitting&value=300").sees("Not shown to be better than chance")
    user.go("learn?lesson=effect&value=-1").sees("worsened")
    assert int(figures()[0]) > int(figures()[1]) == 0
    user.go("learn?lesson=nonsense&value=x").sees("too close to call")


def test_a_lessons_link_sets_a_slider_that_loads_after_the_results_and_back_returns_to_it(visitor):
    held = []
    visitor.page.route("**/Slider.*.js", lambda request: held.append(request))
    visitor.head_for("learn?lesson=beta&value=0.2").sees("Validated: AUC in new patients")
    (script,) = held
    script.continue_()
    expect(visitor.page.get_by_role("slider", name="Beta")).to_have_attribute("aria-valuetext", "0.2")
    visitor.settle().type("Beta", "0,125").click("Risk factors, Q1 and Q2")
    for value in ("0.125", "0.2"):
        visitor.page.go_back()
        expect(visitor.page.get_by_role("slider", name="Beta")).to_have_attribute("aria-valuetext", value)


def test_a_sweep_is_counted_and_two_runs_are_pinned(user):
    user.example().go("explore").type("Beta values", "0.1, 0.7").click("Run the sweep").sees("from 0 to below 0.5")
    user.type("Beta values", "0.1, 0.3").click("Run the sweep").sees("Over 2 combinations").sees("Outcomes shuffled")
    user.choose("Second setting", "Mode").slide("Seeds", -2).click("Run the sweep").sees("Over 6 combinations")
    user.click("History and pinned runs").sees("6 combinations of method")
    assert user.text.count("In patients it had not seen") == 2


def test_a_figure_saves_as_print_png_and_as_svg(user):
    user.example().go("panels")
    assert struct.unpack(">I", user.download("PNG").read_bytes()[16:20])[0] >= 3.3 * 300  # a column, at 300 dpi
    assert b"<svg" in user.download("SVG").read_bytes()


def test_a_new_table_during_a_long_job_shows_nothing_of_the_old_one(user):
    user.example().go("compare").named("Permutation test", "selectbox").select("499 shuffles")
    assert user.run().named("Stop", "button")
    user.go().click("Open another table").click("Magnetocardiography (simulated)")
    assert "heart disease" not in user.go("compare").sees("beat logistic regression").text


def test_the_report_of_an_example_is_reproduced_from_its_saved_table(user, medsel, tmp_path, monkeypatch):
    report = user.example().go("panels").download("Report")
    (tmp_path / "table.csv").write_bytes(user.go().click("First rows").download("CSV").read_bytes())
    monkeypatch.chdir(tmp_path)
    medsel(*shlex.split(code_lines(report)[-1])[1:], "--report", "again.html")
    first, again = (
        re.findall(r"<td>.*?</td>|fingerprint: \w+", without_scripts(each))
        for each in (report, tmp_path / "again.html")
    )
    assert len(first) > 100
    assert first == again
