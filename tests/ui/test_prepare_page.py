import pandas as pd

from medsel_core.data.prepare.prepared import steps_of
from medsel_core.data.prepare.steps import Criterion, Derived


def test_steps_are_added_edited_reordered_and_removed(user):
    raw = user.example().study.table.frame
    older = raw["age (years)"] >= 50
    user.go("prepare").choose("Column", "age (years)").type("Value", 50).sees(f"leaving {older.sum()} patients")
    user.click("Add step").click("Derived column").type("Name", "ratio").type("Formula", "cholesterl / age")
    user.sees("did you mean `cholesterol (mg/dL)`").type("Formula", "cholesterol / age").sees("0 gaps").click(
        "Add step"
    )
    assert user.study.cohort.X["ratio"].size == older.sum()

    user.click("Criterion").click("Exclude").click("Type it").type("Condition", "ratio > 5").click("Add step")
    user.click("Up").sees("Nothing was changed")
    user.click("Edit").type("Condition", "ratio > 6").click("Save step")
    assert len(user.study.cohort.X) == (older & (raw["cholesterol (mg/dL)"] <= 6 * raw["age (years)"])).sum()
    user.click("Remove").click("Up")
    assert steps_of(user.study.table) == (Derived("ratio", "cholesterol / age"), Criterion("`age (years)` >= 50"))
    user.click("Gaps").sees("Gaps by outcome").go("data").sees(f"{older.sum()} patients").sees("Prepared in 2 steps")


def test_a_sheet_is_joined_once_its_repeats_are_settled_and_visits_become_one_row(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "ward.xlsx") as book:
        ward = pd.DataFrame({"patient_id": [1, 2, 3, 4, 5, 6], "age": [50, 61, 72, 45, 38, 80], "kg": 70.5})
        ward.to_excel(book, sheet_name="ward", index=False)
        labs = pd.DataFrame({"patient_id": [1, 1, 2, 9], "visit": [1, 2, 1, 1], "crp": [5.5, 90, 7, 8]})
        labs.to_excel(book, sheet_name="labs", index=False)
    user.go().upload(tmp_path / "ward.xlsx").go("prepare").click("Other files").choose(
        "File or sheet", "ward.xlsx#labs"
    )
    user.sees("2 rows found a match in ward.xlsx#labs, and 4 found none")
    assert user.named("Add step", "button").disabled
    user.click("Every row, which repeats the patient").click("Add step")
    user.click("One row per patient").choose("Take", "The last value").sees("Choose the decision visit")
    user.choose("Decision visit", "1").click("Add step")
    assert user.study.table.frame["crp"].dropna().tolist() == [5.5, 7]


def test_a_doubtful_date_is_settled_where_it_is_used_and_the_steps_outlive_the_new_reading(user, tmp_path):
    (tmp_path / "ward.csv").write_text("age,seen\n9,01/02/2024\n50,02/01/2024\n61,03/01/2024\n")
    user.go().upload(tmp_path / "ward.csv").go("prepare").choose("Column", "age").type("Value", 18).click("Add step")
    user.click("Derived column").type("Name", "wait").type("Formula", "days('2024-01-01', seen)")
    assert user.named("Add step", "button").disabled
    user.click("Month first").click("Add step")
    assert user.study.table.frame["wait"].tolist() == [31, 60]
