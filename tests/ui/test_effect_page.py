"""The Effectiveness page."""

import shutil

from tests.programmes import followed, programme


def test_the_periodontal_trial(user, shared):
    user.go().upload(shared / "cohorts" / "opt_periodontal_visits.csv").go("effectiveness")
    assert "Which arm had the programme?" in user.text and "Verdicts" not in user.text
    user.click("treated").sees("the treated arm ended lower on 10 of the 12 measures")
    user.click("The arms were randomised").sees("The programme lowered it by 0.386 (0.335 to 0.437)")
    user.click("J before and after")
    assert "pocket_depth_mm 659 1.000 1.171 1.171" in " ".join(user.text.split())
    user.click("Dropouts").sees("89 (22%)").click("Subsets").sees("1.707, for calculus_index")
    user.choose("Lower is better", "plaque_index").refresh().sees("the programme improved 1 and lowered 9")


def test_a_wide_table_with_a_pair_changed_by_hand(user, tmp_path):
    user.go("effectiveness").sees("It needs no outcome column")
    wide = programme(0, 1, effect=1.5)
    wide.assign(recheck=wide.m0_post - 3 * (wide.arm == "school")).to_csv(tmp_path / "wide.csv", index=False)
    user.go().upload(tmp_path / "wide.csv").go("effectiveness").click("school").sees("ended higher on m0")
    user.click("Arms, visits and measures").choose("later", "recheck").sees("ended lower on m0_pre → recheck")


def test_the_order_of_visits_is_asked_where_names_do_not_say(user, tmp_path):
    table = followed(0, effects=[2], visits=2).replace({"week 0": "winter", "week 4": "autumn"})
    table.to_csv(tmp_path / "long.csv", index=False)
    user.go().upload(tmp_path / "long.csv").go("effectiveness").click("dose 1").sees("Which visit came first?")
    user.choose("Before", "winter").choose("After", "autumn").sees("ended higher on m0 (“winter” to “autumn”)")


def test_several_arms_and_one_alone(user, shared):
    user.go().upload(shared / "outcomes" / "anorexia.csv").go("effectiveness")
    user.click("Several arms").sees("Say which arm is the control").click("Cont")
    user.click("The arms were randomised").sees("“FT” raised it by 8.7 (4.1 to 13.2)").sees("“CBT” raised it by 4.10")
    user.named("Which arm had", "radio").set_value("FT")
    user.run().click("No control arm").sees("It rose by 7.3 (3.6 to 10.9)")


def test_several_visits_on_a_log_scale(user, shared):
    user.go().upload(shared / "outcomes" / "polyps.csv").go("effectiveness").click("sulindac")
    user.sees("2 of 11 in “sulindac” lack “number12m”").click("The arms were randomised")
    user.choose("On a log scale", "baseline").sees("lowered it by 80.3% (50.0% to 92.2%)")
    user.choose("After", "3m").sees("by 48.5% (19.8% to 66.9%), from “baseline” to “number3m”")


def test_a_design_of_several_arms_is_kept_in_the_study(user, medsel, tmp_path):
    wide = followed(0, effects=[2, 0], visits=2).pivot(index=["id", "arm"], columns="visit", values="m0")
    wide.set_axis(["walk (day 3)", "walk (discharge)"], axis=1).to_csv(tmp_path / "wide.csv")
    user.go().upload(tmp_path / "wide.csv").go("effectiveness").sees("Which visit came first?")
    user.choose("Before", "day 3").choose("After", "discharge").click("Several arms").click("usual")
    said = "“dose 1” ended higher on walk (“walk (day 3)” to “walk (discharge)”)"
    saved = shutil.copy(user.sees(said).go().download("Save study (holds patient data)"), tmp_path / "saved.medsel")
    assert said in medsel("effect", saved)
    user.click("Clear data").go().upload(saved).go("effectiveness").sees(said)
