def test_ratios_added_value_and_the_model(user, medsel, tmp_path):
    user.example().go("regression").sees("Choose the terms")
    user.choose("Terms", "age (years)").choose("Terms", "sex").sees("Adjusted odds ratio")
    user.type("age (years): per", "10").sees("per 10").choose("sex: reference level", "male").sees("against male")
    user.choose("New markers", "ST depression (mm)").sees("ST depression (mm) adds to age (years) and sex")
    assert "--ratio-per=age (years)=10" in user.download("Report").read_text()
    study = user.go().download("Save study (holds patient data)").rename(tmp_path / "heart.medsel")
    again = medsel("regress", study, "--json")
    assert [row["comparison"] for row in again["terms"]] == ["per 10", "female against male"]
    assert [each["name"] for each in again["added"]] == ["ST depression (mm)"]
    user.go("regression").click("Model and nomogram").sees("Total points").sees("Bedside card")
    user.go("explore").click("History and pinned runs").sees("Named regression")


def test_a_study_is_planned_with_no_data(user):
    user.go("sample_size").type("Candidate parameters", 24).type("Patients with the outcome", 17.4)
    user.type("Expected Cox-Snell", 0.288).sees("at least 662 patients")
