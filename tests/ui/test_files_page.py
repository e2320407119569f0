"""Opening files."""

import shutil
import subprocess
import sys

import pandas as pd

from tests.cohorts import planted
from tests.scoring.test_other_clinic import FIRST, NEW


def test_suspects_are_declared_in_one_click_and_roles_outlive_every_rereading(user, tmp_path):
    X, y = planted(0, patients=40, noise=1, shifts=(2,))
    with pd.ExcelWriter(tmp_path / "study.xlsx") as book:
        table = X.assign(age=[999, 999, *range(30, 68)], ill=y)
        table.to_excel(book, sheet_name="First", index=False)
        table.iloc[2:38].to_excel(book, sheet_name="Second", index=False, startrow=2)
    user.go().upload(tmp_path / "study.xlsx").sees("Open Effectiveness").sees("age: 2 values of 999")
    user.choose("Outcome", "ill").click("1 (20 rows)").click("Declare missing")
    user.sees("age: 2 values of 999 set to missing").sees("40 patients, 20 of them")
    user.edit("age", {"Unit": "years"})
    user.sees("labelled with the unit years").sees("40 patients, 20 of them")

    saved = shutil.copy(user.download("Save study (holds patient data)"), tmp_path / "saved.medsel")
    user.type("Header row", 90).sees("Row 90 is empty").sees("40 patients").click("Keep the table as it is")
    user.choose("Sheet", "Second").sees("36 patients")
    user.click("Clear data").upload(saved).sees("40 patients, 20 of them").sees("of 999 set to missing")


def test_an_ambiguous_file_asks_and_leaves_the_study_alone(user, tmp_path):
    path = tmp_path / "doubt.csv"
    path.write_text("1,2,3\n4,5,6\n7,8,9\n")
    user.example().click("Open another table").upload(path).sees("looks like a patient").sees("303 patients")
    user.click("The file has no header").sees("column 1")


def test_a_column_waits_until_its_question_is_answered(user, tmp_path):
    path = tmp_path / "doubt.csv"
    path.write_text("ferritin;drinks;ill\n1,250;none;yes\n2,500;3;no\n3,100;12;no\n")
    user.go().upload(path).sees("fractions or thousands").sees("waits for an answer")
    user.click("Decimal comma: 1,250 is one and a quarter").sees("3 values read with a decimal comma")
    user.edit("drinks", {"Spellings": "none=0"}).sees("“none” read as 0")
    assert "waits for an answer" not in user.text


def test_new_patients_are_asked_about_and_a_corrected_file_keeps_its_matches(user, tmp_path):
    FIRST[["urea", "ill"]].to_csv(tmp_path / "first.csv", index=False)
    user.go().upload(tmp_path / "first.csv").choose("Outcome", "ill").click(f"yes ({sum(FIRST.ill == 'yes')} rows)")
    user.go("markers").go("predict").type("urea", "0,1").sees("No decision until")
    assert "No decision until" not in user.click("urea really is 0.1").text

    path = tmp_path / "new.csv"
    path.write_text("id,BUN\na,4.5\nb,none\nc,6\n")
    user.click("A file of patients").upload(path, nth=1).choose("Column for urea", "BUN").sees("No decision in 1 row")
    assert "No decision in" not in user.click("Declare missing").sees("3 rows scored").text
    path.write_text("id,BUN\na,4.5\nb,5,6\nc,6\n")
    user.upload(path, nth=1).sees("The file that was open stays").sees("3 rows scored")
    path.write_text("id,BUN\na,4.5\nb,5.6\n")
    user.upload(path, nth=1).sees("2 rows scored")


def test_the_data_page_needs_no_heavy_import():
    modules = "ui.data.opening ui.data.ledger ui.data.studies ui.data.roles views.table_one data.overview"
    imports = ", ".join(f"medsel_core.{name}" for name in modules.split())
    probe = f"import sys, {imports}; print(sorted({{'scipy', 'sklearn'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "[]"


def test_another_clinics_file_is_matched_to_the_model_last_seen(user, tmp_path, cleveland):
    table = pd.read_csv(cleveland[0]).head(40).rename(columns={"thallium scan": "Perfusion"})
    table.loc[:2, "vessels on fluoroscopy"] = -9
    table.replace({"asymptomatic": "silent"}).to_csv(tmp_path / "new.csv", index=False)
    user.example().go("markers").go("panels").slide("Most markers", -7).go("predict").sees("A panel of 3")
    user.click("A file of patients").upload(tmp_path / "new.csv", nth=1).sees("The model needs thallium scan")
    user.choose("Column for thallium scan", "Perfusion").sees("does not know “silent”")
    user.choose("in chest pain is", "asymptomatic").sees("No decision in 3 rows").click("Declare missing")
    assert "No decision" not in user.sees("40 rows scored").text


def test_shifted_outcome_codes_are_matched_on_the_page(user, tmp_path):
    X, y = planted(0, noise=0, shifts=(2.0,))
    X.assign(ill=y)[:120].to_csv(tmp_path / "first.csv", index=False)
    X.assign(ill=y + 1)[120:].to_csv(tmp_path / "new.csv", index=False)
    user.go().upload(tmp_path / "first.csv").choose("Outcome", "ill").click(f"1 ({y[:120].sum()} rows)")
    user.go("markers").go("predict").click("A file of patients").upload(tmp_path / "new.csv", nth=1)
    user.choose("“1” in ill is", "0").choose("“2” in ill is", "1")
    user.sees(f"external validation on new.csv (80 patients, {y[120:].sum()} ill)")


def test_codes_that_fit_can_still_be_matched_and_another_unit_is_asked_about(user, tmp_path):
    FIRST[["urea", "af", "ill"]].to_csv(tmp_path / "first.csv", index=False)
    NEW.assign(af=1 - NEW.af, urea=NEW.urea * 2.8).to_csv(tmp_path / "new.csv", index=False)
    user.go().upload(tmp_path / "first.csv").choose("Outcome", "ill")
    user.click(f"yes ({sum(FIRST.ill == 'yes')} rows)").go("panels").sees("A panel of 2").go("predict")
    user.click("A file of patients").upload(tmp_path / "new.csv", nth=1).sees("as in another unit")
    assert "Declare missing" not in user.sees("No decision in 100 rows").text
    user.click("Keep as real").click("Match the file to the model").choose("“0” in af is", "1")
    user.choose("“1” in af is", "0").click("How new.csv is read").sees("af: read “0” as 1 and “1” as 0.")
