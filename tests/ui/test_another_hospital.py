import pandas as pd

from tests.hospitals import ROLES, hospital


def test_a_model_file_is_bridged_validated_and_recalibrated(user, medsel, tmp_path):
    first = hospital(0)
    first.assign(size=(first["size"] > 30).map({True: "large", False: "small"})).to_csv(tmp_path / "a.csv", index=False)
    hospital(1, intercept=1.5).to_csv(tmp_path / "b.csv", index=False)
    medsel("run", "panel", tmp_path / "a.csv", *ROLES, "--save", tmp_path / "m.json")
    user.go("predict").upload(tmp_path / "m.json").sees("Bedside card").go("another_hospital")
    user.upload(tmp_path / "b.csv", nth=1).sees("size holds numbers").choose("The model's column", "size")
    user.type("Formula, in this file's columns", '"large" if size > 30 else "small"')
    user.sees("The model needs recalibrating here").click("Populations").sees("size: large")
    user.click("Recalibrate").sees("Recalibrated from m.json")
    report = user.download("Report").read_text("utf-8")
    assert "--derive" in report and "Recalibrated from m.json" in report
    assert "parent_checksum" in user.download("Save the recalibrated model").read_text("utf-8")
    user.click("Use it, or print its card").sees("m-recalibrated.json:").sees("Bedside card")
    assert user.study.model_file[1].recalibrations == ()


def test_a_centre_column_brings_the_forest_plot_and_open_patients_keep_their_model(user, tmp_path):
    parts = [hospital(k, 80).assign(unit=name) for k, name in enumerate("ABCD")]
    pd.concat(parts).drop(columns="patient_id").to_csv(tmp_path / "all.csv", index=False)
    user.go().upload(tmp_path / "all.csv").choose("Outcome", "ill")
    user.click(f"yes ({sum((part.ill == 'yes').sum() for part in parts)} rows)").choose("Centre column", "unit")
    user.go("panels").sees("AUC by centre").go("another_hospital").sees("In a new centre, expect")
    hospital(9).to_csv(tmp_path / "new.csv", index=False)
    user.go("predict").click("A file of patients").upload(tmp_path / "new.csv", nth=1).sees("Marker panel:")
    user.go("markers").go("another_hospital").sees("Marker panel:").click("Take only some of its rows")
    user.type("Rows that meet", "weight > 70").sees(f"new.csv ({(hospital(9).weight > 70).sum()} patients")
