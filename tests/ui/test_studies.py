"""Roles on the Data page, and what a saved study keeps of a visit."""

from pathlib import Path

import numpy as np
import pandas as pd

KEPT = Path(__file__).parents[1] / "formats" / "clinic-1"


def saved(user, tmp_path):
    return user.go().download("Save study (holds patient data)").rename(tmp_path / "study.medsel")


def test_unfinished_roles_are_saved_and_questions_are_answered_by_a_click(user, tmp_path):
    who, rng = pd.Series(np.repeat(np.arange(20), 3)), np.random.default_rng(0)
    columns = {"Kürzel": ("K" + who.astype(str)).drop_duplicates(), "CRP": rng.random(60), "LOS": rng.poisson(5, 60)}
    pd.DataFrame(columns | {"Sepsis": who % 2}).to_csv(tmp_path / "ward.csv", index=False)
    user.go().upload(tmp_path / "ward.csv").choose("Outcome", "Sepsis")
    study = saved(user, tmp_path)
    user.workspace.clear()
    user.go().upload(study).click("1 (30 rows)").click("The rows below are the same patient").sees("20 patients")
    user.sees("1 measurement to").click("Put back LOS").sees("2 measurements")
    user.choose("Leave out", "LOS").sees("1 measurement to")
    assert (user.study.roles.ignore, user.study.roles.keep) == (("LOS",), ())


def test_a_reopened_study_has_its_limits_unless_the_outcome_changes_first(user):
    user.go().upload(KEPT / "settings.medsel").go("markers")
    assert user.study.results["cutoff"].settings["zone_high"] == 6.4
    user.workspace.clear()
    user.go().upload(KEPT / "settings.medsel").click("no (60 rows)").go("markers").sees("were reset")
    assert user.study.results["cutoff"].settings["zone_high"] is None


def test_the_command_repeats_the_design_that_was_clicked(user, medsel, tmp_path):
    user.go().upload(KEPT / "programme.medsel").go("effectiveness").choose("After", "month 12")
    user.choose("Primary measure", "sbp").sees("month 12")
    sentence = medsel("effect", saved(user, tmp_path), "--json")["summary"]
    assert "month 12" in sentence
    user.go("effectiveness").sees(sentence)
